"""Records a small match, inspects it, and drives the page in headless Chromium.

Usage: inspector_page_test.py PATH_TO_HINDSIGHT [unittest arguments]
"""

import json
import re
import sys

from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import Select

sys.path.insert(0, "tests/tools")
from page_case import MARKUP, PageCase, main, start_browser  # noqa: E402

MATCH = f"match{MARKUP}/*SCRIPTS*/"
WEAPON = f"gun{MARKUP}"
HEAD = f"<!--<script>{MARKUP}"
UNKNOWN_WEAPON = f"\"'&amp;{MARKUP}"

HIT, MISS, KILL, REFUSED = 11, 12, 13, 2**63 + 1
STRAYS = range(1000, 2000)
ALL_SHOTS = 4 + len(STRAYS)

COLORS = {
    "seen": "b > 120 && b > 2 * r && b > g",
    "server": "r > 90 && r > 1.3 * g && g > 1.4 * b",
    "struck": "r > 120 && r > 2.5 * g && b > g",
    "nearest": "g > 120 && g > 1.7 * r && g > b",
    "path": "r > 180 && g > 0.85 * r && g > 1.5 * b",
    "scrubbed": "r > 100 && g >= r && b >= g && b < 1.2 * r",
}


def vec(x, y, z):
    return {"x": x, "y": y, "z": z}


def fire(command_id, actor_id, direction, seen_ms, weapon=WEAPON):
    return {
        "id": str(command_id),
        "actor_id": actor_id,
        "client_time_us": seen_ms * 1000,
        "fire": {"weapon": weapon, "direction": direction},
    }


def match_request():
    """Centimetres with Y up, so that neither default can pass. Actor 2 crosses actor 1's view at 5 m/s."""
    hitboxes = [
        {"name": HEAD, "tags": ["Zone.Head"], "sphere": {"center": vec(0, 165, 0), "radius": 12}},
        {"name": "trunk", "capsule": {"a": vec(0, 60, 0), "b": vec(0, 125, 0), "radius": 20}},
        {"name": "feet", "box": {"center": vec(0, 15, 0), "half_extents": vec(15, 15, 15)}},
    ]
    ruleset = {
        "units_per_meter": 100,
        "up": vec(0, 1, 0),
        "tags": ["Zone.Head"],
        "rigs": [{"id": "doll", "hitboxes": hitboxes}],
        "archetypes": [{"id": "doll", "rig": "doll", "max_health": 100, "eye": vec(0, 165, 0), "loadout": [WEAPON]}],
        "weapons": [{"id": WEAPON, "damage": 35, "tag_multipliers": {"Zone.Head": 2}, "hitscan": {"range": 3000}}],
    }
    floor = {"box": {"center": vec(500, -50, 0), "half_extents": vec(1500, 50, 1500)}}
    commands = {
        400: [fire(HIT, 1, vec(1000, 0, 120), seen_ms=240)],
        600: [fire(MISS, 1, vec(1000, 0, 280), seen_ms=500)],
        # Older than the 250 ms window, so it is judged at 550 ms.
        800: [fire(KILL, 1, vec(1000, 0, 275), seen_ms=520)],
        900: [fire(REFUSED, 1, vec(1, 0, 0), seen_ms=900, weapon=UNKNOWN_WEAPON)],
    }
    frames = [
        {
            "time_us": ms * 1000,
            "poses": [
                {"actor_id": 1},
                {"actor_id": 2, "position": vec(1000, 0, ms / 2)},
                {"actor_id": 3, "position": vec(-500, 0, -900)},
            ],
            "commands": commands.get(ms, []),
        }
        for ms in range(0, 1000, 20)
    ]
    frames[0]["spawns"] = [{"actor_id": actor_id, "archetype": "doll"} for actor_id in (1, 2, 3)]
    # Actor 3 then shoots at the sky once a second, to make the list long.
    for second, command_id in enumerate(STRAYS, start=2):
        frames.append({"time_us": second * 10**6, "commands": [fire(command_id, 3, vec(0, 1, 0), second * 1000)]})
    level = {
        "blocks": [floor],
        "spheres": [{"sphere": {"center": vec(300, -60, 300), "radius": 50}}],
        "capsules": [{"capsule": {"a": vec(500, -60, -300), "b": vec(700, -60, -300), "radius": 40}}],
    }
    return {"setup": {"match_id": MATCH, "ruleset": ruleset, "level": level}, "frames": frames}


class InspectorPageTest(PageCase):
    colors = COLORS

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        request = cls.folder / "match.json"
        request.write_text(json.dumps(match_request()))
        cls.hindsight("simulate", request, "--record", cls.folder / "recordings")
        cls.page = cls.inspect("all.html")

    @classmethod
    def inspect(cls, name, *flags):
        (recording,) = (cls.folder / "recordings").glob("*.hsrec")
        cls.hindsight("inspect", recording, "--output", cls.folder / name, *flags)
        return cls.folder / name

    def open(self, command=None, page=None):
        self.visit(page or self.page, command)

    def facts(self):
        return self.definitions("#panel dl")

    def test_list_holds_only_the_rows_in_sight(self):
        self.open()
        self.assertEqual(self.text("#count"), f"{ALL_SHOTS} shots")
        rows = self.cells("#rows .row")
        self.assertEqual(rows[0], ["0:00.400", "1", WEAPON, "hit 70"])
        self.assertEqual([row[3] for row in rows[1:4]], ["aim", "kill 70", "refused"])
        self.assertLess(len(rows), 100)
        self.browser.execute_script("arguments[0].scrollTop = 1e9", self.find("#shots"))
        self.wait_until(lambda: self.cells("#rows .row")[-1][0] == "16:41.000")

    def test_a_levels_spheres_and_capsules_are_modelled_where_they_are(self):
        self.open()
        bounds = self.browser.execute_script("""
            const model = new LevelModel({spheres: [{sphere: {center: {x: 9}, radius: 2}}],
                                          capsules: [{capsule: {a: {y: -5}, b: {y: 5}, radius: 1}}]}, 1);
            model.centerOn(new THREE.Vector3());
            model.group.updateMatrixWorld();
            const box = new THREE.Box3().setFromObject(model.group.children[0]);
            return [box.min.x, box.max.x, box.min.y, box.max.y];""")
        self.assertEqual([round(bound, 1) for bound in bounds], [-1, 11, -6, 6])

    def test_filters_by_player_and_outcome(self):
        self.open()
        Select(self.find("#filter-player")).select_by_value("1")
        self.assertEqual(self.text("#count"), f"4 of {ALL_SHOTS} shots")
        Select(self.find("#filter-outcome")).select_by_value("kill")
        self.assertEqual(self.text("#count"), f"1 of {ALL_SHOTS} shots")
        self.assertEqual(self.facts()["Command"], str(KILL))
        Select(self.find("#filter-player")).select_by_value("3")
        self.assertIn("No shot fits", self.find("#notice").text)
        self.assertEqual(self.facts(), {})
        self.click("Clear filters")
        self.assertEqual(self.text("#count"), f"{ALL_SHOTS} shots")
        self.assertFalse(self.find("#notice").is_displayed())

    def test_filters_by_time_and_command(self):
        self.open()
        self.find("#filter-from").send_keys("1:00")
        self.find("#filter-to").send_keys("62")
        self.assertEqual([row[0] for row in self.cells("#rows .row")], ["1:00.000", "1:01.000", "1:02.000"])
        self.find("#filter-to").send_keys("x")
        self.assertEqual(self.find("#filter-to").get_attribute("aria-invalid"), "true")
        self.click("Clear filters")
        self.find("#filter-command").send_keys(str(REFUSED))
        self.assertEqual([row[3] for row in self.cells("#rows .row")], ["refused"])

    def test_selects_by_mouse_keyboard_and_address(self):
        self.open()
        self.assertEqual(self.facts()["Command"], str(HIT))
        self.find("#shot-2").click()
        self.assertEqual(self.facts()["Command"], str(KILL))
        self.press(Keys.ARROW_UP)
        self.assertEqual(self.facts()["Command"], str(MISS))
        self.press(Keys.END, Keys.ARROW_DOWN)
        self.assertEqual(self.cells('#rows [aria-selected="true"]')[0][0], "16:41.000")
        self.wait_until(lambda: self.browser.current_url.endswith(f"#{STRAYS[-1]}/3"))

        # An address wins over a filter that would hide its shot.
        Select(self.find("#filter-player")).select_by_value("3")
        self.browser.execute_script("location.hash = arguments[0]", str(HIT))
        self.wait_until(lambda: self.facts()["Command"] == str(HIT))
        self.open(command=5)
        self.assertIn("Command 5 is not among", self.text("#warnings"))

    def test_hit_is_explained_factor_by_factor(self):
        self.open(HIT)
        facts = self.facts()
        self.assertEqual(facts["Asked"], "0:00.240 (160 ms earlier)")
        self.assertEqual(facts["Used"], facts["Asked"])
        self.assertEqual((facts["Dealt"], facts["Health left"]), ("70", "30"))
        self.assertEqual(self.cells(".victim tr")[1:], [["base", "35", "35"], ["Zone.Head", "× 2", "70"]])
        self.assertIn("9.95 m", self.text(".victim details"))

    def test_clamped_time_is_explained(self):
        self.open(KILL)
        facts = self.facts()
        self.assertEqual(facts["Asked"], "0:00.520 (280 ms earlier)")
        self.assertEqual(facts["Used"], "0:00.550 (250 ms earlier)")
        self.assertEqual(facts["Limited by"], "window")
        self.assertEqual(facts["Dealt"], "70, fatal")
        self.assertTrue(self.text("#time p"))

    def test_miss_is_explained(self):
        self.open(MISS)
        facts = self.facts()
        self.assertEqual(self.text("h2"), f"Aimed 17 cm right of actor 2's {HEAD}")
        # The path passes 28.9 cm from the centre of a 12 cm head, which needs 35 ms more to reach it.
        self.assertEqual((facts["Target"], facts["Hitbox"], facts["Gap"]), ("Actor 2", HEAD, "16.9 cm"))
        offset = re.search(r"([\d.]+) ms later", self.text("#miss > p"))
        self.assertAlmostEqual(float(offset[1]), 35, delta=2)
        drawn = self.canvas()
        self.assertGreater(drawn["nearest"]["count"], 300)
        self.assertEqual(drawn["struck"]["count"], 0)
        self.assertIn("16.9 cm", self.text("#labels"))
        self.click("Mirror")
        self.assertIn("17 cm left", self.text("h2"))

    def test_refusal_is_explained(self):
        self.open(REFUSED)
        facts = self.facts()
        self.assertEqual((facts["Command"], facts["Verdict"]), (str(REFUSED), "unknown weapon"))
        self.assertTrue(self.text("#summary p"))

    def test_view_shows_both_poses_upright(self):
        self.open(HIT)
        drawn = self.canvas()
        for color in ("seen", "server", "struck", "path"):
            self.assertGreater(drawn[color]["count"], 200, color)
        self.assertLess(drawn["struck"]["y"], drawn["seen"]["y"] - 100)
        self.assertAlmostEqual(drawn["struck"]["x"], drawn["seen"]["x"], delta=20)
        self.assertGreater(drawn["server"]["x"], drawn["seen"]["x"] + 50)

        self.click("Mirror")
        mirrored = self.canvas()
        self.assertLess(mirrored["server"]["x"], mirrored["seen"]["x"] - 50)
        self.click("On the server")
        self.assertLess(self.canvas()["server"]["count"], drawn["server"]["count"] / 20)

    def test_camera_presets_and_orbit(self):
        self.open(HIT)
        close = self.canvas()
        self.click("Overview")
        self.assertLess(self.canvas()["seen"]["count"], close["seen"]["count"] / 4)
        self.assertIn("Actor 1, shooter", self.text("#labels"))
        self.click("Shooter's eye")
        self.assertGreater(self.canvas()["struck"]["count"], 200)
        self.assertNotIn("shooter", self.text("#labels"))
        self.click("Target")
        ActionChains(self.browser).drag_and_drop_by_offset(self.find("#canvas"), 250, 0).perform()
        turned = self.canvas()
        self.assertLess(turned["server"]["x"], turned["seen"]["x"])

    def test_slider_steps_through_the_engines_moments(self):
        self.open(HIT)
        shot = json.loads(self.text("#data"))["shots"][0]
        times = [int(moment.get("timeUs", 0)) for moment in shot["bodies"][0]["moments"]]
        slider = self.find("#slider")
        self.assertEqual(int(slider.get_attribute("max")), len(times) - 1)
        self.assertEqual(times[int(slider.get_attribute("value"))], 240_000)
        self.assertEqual(self.text("#moment"), "0:00.240 · as the shooter saw it")
        at_rest = self.canvas()["scrubbed"]

        self.press(Keys.ARROW_RIGHT)
        self.assertIn("later than seen", self.text("#moment"))
        self.click("Server")
        self.assertEqual(self.text("#moment"), "0:00.400 · 160 ms later than seen")
        self.press(Keys.ARROW_LEFT, Keys.ARROW_LEFT)
        late = self.canvas()
        ActionChains(self.browser).click(slider).perform()
        self.assertAlmostEqual(int(slider.get_attribute("value")), (len(times) - 1) / 2, delta=1)
        self.click("Seen")
        self.press(Keys.ARROW_LEFT, Keys.ARROW_LEFT, Keys.ARROW_LEFT)
        early = self.canvas()["scrubbed"]
        self.assertGreater(early["count"], at_rest["count"] + 500)
        self.assertLess(early["x"], late["seen"]["x"])

    def test_the_address_holds_the_camera_and_the_slider(self):
        self.open(HIT)
        self.click("Overview")
        self.click("Server")
        self.wait_until(lambda: self.browser.current_url.endswith(f"#{HIT}/1?camera=overview&time=0.4"))
        self.click("Target")
        self.press(Keys.ARROW_LEFT)
        ActionChains(self.browser).drag_and_drop_by_offset(self.find("#canvas"), 250, 0).perform()
        self.wait_until(lambda: re.search(r"camera=(-?[\d.]+,){6}", self.browser.current_url))
        moment, drawn = self.text("#moment"), self.canvas()
        self.open(self.browser.current_url.split("#")[1])
        self.assertEqual(self.text("#moment"), moment)
        for color, again in self.canvas().items():
            self.assertAlmostEqual(again["x"], drawn[color]["x"], delta=3, msg=color)

    def test_the_legend_never_covers_the_buttons(self):
        self.addCleanup(self.browser.set_window_size, *self.browser.get_window_size().values())
        for width in (1300, 1260, 1100, 1020, 900, 500):
            self.browser.set_window_size(width, 850)
            self.open(KILL)
            legend, mirror = self.find("#legend").rect, self.find("#mirror").rect
            is_clear = legend["x"] >= mirror["x"] + mirror["width"] or legend["y"] >= mirror["y"] + mirror["height"]
            self.assertTrue(is_clear, width)

    def test_names_stay_text(self):
        self.open(HIT)
        self.assertIn(MATCH, self.text("#match"))
        self.assertIn(MATCH, self.browser.title)
        self.assertEqual(self.facts()["Weapon"], WEAPON)
        self.assertIn(HEAD, self.text(".victim summary"))
        for _ in range(3):
            self.assertEqual(self.browser.find_elements(By.TAG_NAME, "img"), [])
            self.press(Keys.ARROW_DOWN)
        self.assertEqual(self.facts()["Weapon"], UNKNOWN_WEAPON)
        self.assertEqual(self.browser.find_elements(By.TAG_NAME, "img"), [])
        self.assertIsNone(self.browser.execute_script("return window.ran"))

    def test_page_loads_nothing_and_may_not(self):
        self.open()
        self.assert_offline()

    def test_page_says_when_it_holds_only_part(self):
        self.open(page=self.inspect("part.html", "--player", 1, "--max-shots", 2))
        self.assertEqual(self.text("#count"), "2 shots")
        self.assertIn("holds 2 of 4 shots", self.text("#warnings"))

    def test_command_line_selects_by_time_and_command(self):
        self.open(page=self.inspect("span.html", "--from-seconds", 0.5, "--to-seconds", 0.85))
        self.assertEqual([row[0] for row in self.cells("#rows .row")], ["0:00.600", "0:00.800"])
        self.open(page=self.inspect("clock.html", "--from-seconds", "16:40.000", "--to-seconds", "0:16:40,000"))
        self.assertEqual([row[0] for row in self.cells("#rows .row")], ["16:40.000"])
        self.open(page=self.inspect("one.html", "--command", MISS))
        self.assertEqual((self.text("#count"), self.facts()["Command"]), ("1 shot", str(MISS)))

    def test_figures_remain_without_webgl(self):
        self.browser = start_browser("--disable-3d-apis")
        self.addCleanup(self.browser.quit)
        self.open(HIT)
        self.assertIn("needs WebGL", self.find("#notice").text)
        self.press(Keys.ARROW_DOWN)
        self.assertEqual(self.facts()["Gap"], "16.9 cm")


if __name__ == "__main__":
    main(__doc__)
