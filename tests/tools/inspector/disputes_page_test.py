"""Opens disputed shots of the sample rulesets in headless Chromium, as a support engineer would.

Usage: disputes_page_test.py PATH_TO_HINDSIGHT [unittest arguments]
"""

import json
import sys

from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import Select

sys.path.insert(0, "tests/tools")
from page_case import PageCase, main  # noqa: E402

COLORS = {
    "seen": "b > 120 && b > 2 * r && b > g",
    "asked": "r > 90 && b > 90 && g < 0.7 * r && b < 1.15 * r && b > 0.85 * r",
    "struck": "r > 120 && r > 2.5 * g && b > g",
    "nearest": "g > 120 && g > 1.7 * r && g > b",
    "blast": "r > 200 && r > 1.7 * g && g > 1.1 * b",
    "area": "g > 170 && Math.abs(g - b) < 6 && r < 0.65 * g",
    "other": "g > 60 && g > 1.04 * r && r > 1.01 * b && g < 1.2 * b",
}
FACING_BACK = [0, 0, 1, 0]
CHEST = -0.3


def still(x, y, z=0, **more):
    return lambda seconds: {"position": [x, y, z], **more}


def crossing(x, y, at_seconds):
    """It passes that point at 5 m/s, along +Y."""
    return lambda seconds: {"position": [x, y + 5 * (seconds - at_seconds), 0], "rotation": FACING_BACK}


def fire(weapon, direction, stamp_ms=None, actor_id=1, command_id=1, **more):
    stamp = {} if stamp_ms is None else {"client_time_us": stamp_ms * 1000}
    shot = {"weapon": weapon, "direction": direction, "half_angle_degrees": 0, **more}
    return {"id": command_id, "actor_id": actor_id, "fire": shot, **stamp}


def activate(action, actor_id=1, command_id=1):
    return {"id": command_id, "actor_id": actor_id, "activate": {"action": action}}


class DisputesPageTest(PageCase):
    colors = COLORS

    def inspect(self, ruleset, actors, commands, seconds=2, wall_x=None):
        """`actors` are archetypes with their poses by time. Ids count from 1, and odd ones are a team."""
        frames = [
            {
                "time_us": ms * 1000,
                "poses": [{"actor_id": i, **pose(ms / 1000)} for i, (_, pose) in enumerate(actors, start=1)],
                "commands": commands.get(ms, []),
            }
            for ms in range(0, seconds * 1000 + 1, 20)
        ]
        frames[0]["spawns"] = [
            {"actor_id": i, "archetype": archetype, "team": 1 + i % 2} for i, (archetype, _) in enumerate(actors, 1)
        ]
        blocks = [{"surface": "dirt", "box": {"center": [0, 0, -1], "half_extents": [50, 50, 1]}}]
        if wall_x is not None:
            blocks.append({"surface": "concrete", "box": {"center": [wall_x + 0.1, 0, 2], "half_extents": [0.1, 2, 2]}})
        folder = self.folder / f"match{len(list(self.folder.iterdir()))}"
        folder.mkdir()
        request = {"setup": {"ruleset_name": ruleset, "seed": 1, "level": {"blocks": blocks}}, "frames": frames}
        (folder / "match.json").write_text(json.dumps(request))
        self.hindsight("simulate", folder / "match.json", "--record", folder)
        self.page = folder / "shots.html"
        self.hindsight("inspect", *folder.glob("*.hsrec"), "--output", self.page)
        self.visit(self.page)

    def headline(self):
        return self.text("h2")

    def test_cover_is_the_headline_and_a_filter(self):
        shots = {500: [fire("rifle", [13, 0, CHEST])], 1000: [fire("rifle", [0, 1, 0], command_id=2)]}
        self.inspect("shooter", [("rifleman", still(0, 0)), ("rifleman", still(13, 0))], shots, wall_x=6.4)
        self.assertEqual(self.headline(), "Stopped by concrete at 6.4 m, on line for actor 2's chest")
        self.assertGreater(self.canvas()["nearest"]["count"], 50)
        Select(self.find("#filter-reason")).select_by_visible_text("cover (1)")
        self.assertEqual(self.text("#count"), "1 of 2 shots")
        self.click("Clear filters")
        self.find("#filter-words").send_keys("NO OPPONENT")
        self.assertEqual(self.definitions("#panel dl")["Command"], "2")

    def test_a_clamped_shot_shows_what_the_shooter_saw(self):
        shot = fire("rifle", [10, 0, CHEST], stamp_ms=600)
        self.inspect("shooter", [("rifleman", still(0, 0)), ("rifleman", crossing(10, 0, 0.6))], {1000: [shot]})
        self.assertEqual(self.headline(), "Stamped 400 ms back, and the window allows 250")
        self.assertIn("it would have hit actor 2's chest", self.text("#miss"))
        self.assertEqual(self.text("#moment"), "0:00.750 · as it was judged")
        self.click("Asked")
        self.assertEqual(self.text("#moment"), "0:00.600 · as the shooter saw it")
        # From the eye, the body that the shooter saw is on the line of fire, and the judged one to its left.
        self.click("Shooter's eye")
        drawn = self.canvas()
        self.assertGreater(drawn["asked"]["count"], 2000)
        self.assertLess(drawn["seen"]["x"], drawn["asked"]["x"] - 100)
        self.assertEqual(self.find("#asked-entry").text, "As the shooter saw it")

    def test_a_shotgun_and_a_projectile_would_have_hit_earlier(self):
        pellets = [{"direction": [10, 0.75, 0.25]}, {"direction": [10, 0, CHEST]}]
        actors = [("breacher", still(0, 0)), ("rifleman", crossing(10, 0, 0.85))]
        self.inspect("shooter", actors, {1000: [fire("shotgun", [1, 0, 0], pellets=pellets)]})
        self.assertRegex(self.text("#miss"), r"would have hit actor 2's \w+ with a rewind time 9\d ms earlier")
        actors = [("mage", still(0, 0)), ("mage", crossing(10, 0, 0.85))]
        self.inspect("rpg", actors, {500: [activate("cast_firebolt")]})
        self.assertRegex(self.text("#miss"), r"would have hit actor 2's \w+ with a rewind time \d+ ms earlier")
        self.click("Would hit")
        self.assertIn("earlier than seen", self.text("#moment"))

    def test_a_grenade_is_judged_by_its_blast(self):
        drop = fire("grenade", [0, 0, -1], speed_scale=0.01)
        self.inspect("shooter", [("rifleman", still(0, 0)), ("rifleman", still(8, 0))], {100: [drop]}, seconds=4)
        self.assertRegex(self.headline(), r"^Out of the blast's range: actor 2 was 1\.\d m beyond its 6 m")
        self.assertNotIn("would have hit", self.text("#panel"))
        self.assertIn("Blast, 6 m", self.text("#labels"))
        self.assertGreater(self.canvas()["blast"]["count"], 1000)
        actors = [("rifleman", still(0, 0)), ("rifleman", still(3, 0))]
        self.inspect("shooter", actors, {100: [drop]}, seconds=4, wall_x=1.5)
        self.assertRegex(self.headline(), "^Shielded by concrete: actor 2")

    def test_a_sword_is_stopped_by_a_wall(self):
        actors = [("knight", still(0, 0)), ("knight", still(1.5, 0, rotation=FACING_BACK))]
        self.inspect("duel", actors, {500: [activate("light_attack")]}, wall_x=0.6)
        self.assertRegex(self.headline(), "^Stopped by concrete, between the attacker and actor 2")
        self.assertIn("none hit an opponent", self.text("#miss"))

    def test_casts_have_their_names_and_refused_ones_are_listed(self):
        cast = {"actor_id": 1, "activate": {"tag": "Action.Attack"}}
        commands = {ms: [{**cast, "id": i}] for i, ms in enumerate((500, 1200, 1500), start=1)}
        self.inspect("rpg", [("mage", still(0, 0)), ("mage", still(10, 0))], commands, seconds=8)
        self.assertEqual([row[2] for row in self.cells("#rows .row")], ["firebolt"] * 3)
        self.press(Keys.ARROW_DOWN)
        self.assertEqual(self.headline(), "Refused: on cooldown")
        self.find("#filter-words").send_keys("more from burn")
        self.assertIn("burn", [cells[0].lstrip("0123456789") for cells in self.cells(".victim details")])

    def test_a_dodge_and_a_parry_are_no_hits(self):
        actors = [("knight", still(0, 0)), ("duelist", still(1.3, 0, rotation=FACING_BACK))]
        for ms, defence, headline in ((500, "roll", "Dodged by actor 2"), (700, "guard", "Parried by actor 2")):
            commands = {480: [activate("light_attack")], ms: [activate(defence, actor_id=2)]}
            self.inspect("duel", actors, commands)
            self.assertEqual(self.headline(), headline)
            self.assertEqual(self.find("h2").get_attribute("data-outcome"), "harmless")

    def test_every_kill_of_a_duel_draws_its_victim(self):
        self.hindsight("demo", "--rules", "duel", "--seconds", 6, "--bots", 12, "--output", self.folder / "demo")
        self.visit(next((self.folder / "demo").glob("*/inspector.html")))
        Select(self.find("#filter-outcome")).select_by_value("kill")
        kills = len(self.cells("#rows .row"))
        self.assertGreater(kills, 0)
        for row in range(kills):
            self.find(f"#shot-{row}").click()
            self.assertGreater(self.canvas()["seen"]["count"], 1000, self.headline())
            self.assertIn(f"Actor {self.headline().split()[2]}", self.text("#labels"))

    def test_a_link_opens_its_own_shot_or_none(self):
        first = fire("rifle", [1, 0, 0], command_id=7)
        shots = {500: [first], 700: [{**first, "actor_id": 2}]}
        self.inspect("shooter", [("rifleman", still(0, 0)), ("rifleman", still(10, 0))], shots)
        self.visit(self.page, "7/2")
        self.assertEqual(self.definitions("#panel dl")["Shooter"], "Actor 2")
        for link, notice in (("7", "2 shots have the command id 7"), ("9/1", "Command 9 of actor 1 is not among")):
            self.visit(self.page, link)
            # Longer than the page waits before it writes an address.
            self.browser.execute_async_script("setTimeout(arguments[0], 500)")
            self.assertTrue(self.browser.current_url.endswith(f"#{link}"))
            self.assertIn(notice, self.find("#notice").text)
            self.assertEqual(self.browser.find_elements(By.CSS_SELECTOR, "#panel *"), [])
        self.find("#shot-1").click()
        self.wait_until(lambda: self.browser.current_url.endswith("#7/2"))

    def test_shots_that_share_an_id_claim_nothing(self):
        shots = [fire("rifle", [1, 0, 0]), fire("grenade", [1, 0, 0])]
        self.inspect("shooter", [("rifleman", still(0, 0))], {500: shots})
        self.assertIn("may be the other attack's", self.find("#notice").text)
        self.assertNotIn("Targets as at", self.definitions("#panel dl"))

    def test_the_characters_mesh_is_drawn_inside_its_hitboxes(self):
        actors = [("rifleman", still(0, 0)), ("rifleman", still(10, 0))]
        self.inspect("shooter", actors, {500: [fire("rifle", [1, 0, 0])]})
        self.click("Level")
        mesh = self.canvas()
        self.click("Character's mesh")
        hitboxes = self.canvas()
        self.assertNotEqual(mesh["seen"]["count"], hitboxes["seen"]["count"])
        self.assertAlmostEqual(mesh["seen"]["count"] / hitboxes["seen"]["count"], 1, delta=0.3)
        self.assertAlmostEqual(mesh["seen"]["y"], hitboxes["seen"]["y"], delta=20)

    def test_riders_and_areas_are_drawn(self):
        actors = [("bomber", still(0, 0)), ("medic", still(5, 0, carrier_id=3)), ("barrier", still(6, 0))]
        self.inspect("heroes", actors, {100: [fire("molotov", [4, 0, -1.6])]})
        self.assertRegex(self.headline(), "^Hit actor 2 with fire")
        self.click("Overview")
        drawn = self.canvas()
        self.assertGreater(drawn["area"]["count"], 500)
        self.assertGreater(drawn["other"]["count"], 2000)
        for label in ("Actor 2, riding 3", "Actor 3, barrier", "fire, 3 m"):
            self.assertIn(label, self.text("#labels"))


if __name__ == "__main__":
    main(__doc__)
