"""Imports the sample character, and drives its preview in headless Chromium.

Usage: preview_page_test.py PATH_TO_HINDSIGHT [unittest arguments]
"""

import json
import math
import re
import struct
import sys
from pathlib import Path
from urllib.parse import urlencode

from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import Select

sys.path.insert(0, "tests/tools")
from page_case import MARKUP, PageCase, main, start_browser  # noqa: E402

HUMANOID = Path("deploy/content/characters/humanoid.glb")
HOSTILE = f"<!--<script>{MARKUP}\"'&amp;/*DATA*/"
DATA = re.compile(r'(?<=id="data">).*?(?=</script>)', re.DOTALL)

COLORS = {
    # Grey, so with the eye hidden it is the mesh where no hitbox tints it.
    "mesh": "r > 70 && g >= r && b >= g && b < 1.2 * r",
    "hitboxes": "Math.max(r, g, b) - Math.min(r, g, b) > 40",
    "head": "r > 60 && r > 2 * g && b > g",
    "chosen": "r > 120 && g > 0.85 * r && g > 1.8 * b",
    "eye": "r + g + b === 765",
    "bare": "r === 255 && g === 122 && b === 26",
    "air": "r === 43 && g === 127 && b === 224",
}


def renamed_glb(names):
    """The sample character, with other names for some of its nodes and clips."""
    glb = HUMANOID.read_bytes()
    (length,) = struct.unpack_from("<I", glb, 12)
    document, rest = json.loads(glb[20 : 20 + length]), glb[20 + length :]
    for item in document["nodes"] + document["animations"]:
        if item.get("name") in names:
            item["name"] = names[item["name"]]
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    return struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text) + len(rest), len(text), b"JSON") + text + rest


def distance(a, b):
    return math.hypot(a["x"] - b["x"], a["y"] - b["y"])


class PreviewPageTest(PageCase):
    colors = COLORS

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.page = cls.import_character(HUMANOID, "sample")

    @classmethod
    def import_character(cls, character, name, *flags):
        content = cls.folder / name
        content.mkdir()
        cls.hindsight("import", character, "--content", content, "--html", content / "page.html", *flags)
        return content / "page.html"

    def data(self):
        return json.loads(DATA.search(self.page.read_text())[0])

    def page_with(self, data):
        """For what the importer would not make of the sample."""
        page = self.folder / "edited.html"
        page.write_text(DATA.sub(lambda _: json.dumps(data).replace("<", "\\u003c"), self.page.read_text(), count=1))
        return page

    def open(self, page=None, **state):
        self.visit(page or self.page, urlencode(state) or None)

    def row(self, list_id, name):
        return self.browser.find_element(By.XPATH, f'//*[@id="{list_id}"]/li[span="{name}"]')

    def chosen_clip(self):
        return self.text('#clips [aria-selected="true"] span')

    def time(self):
        return float(self.find("#slider").get_attribute("value"))

    def head(self):
        return next(hitbox for hitbox in self.data()["rig"]["hitboxes"] if hitbox["tags"][0].endswith("Head"))

    def centres(self):
        """Where the mesh and the hitboxes are on the canvas. The mesh alone must be showing, as gaps."""
        mesh = self.canvas()["bare"]
        self.click("Mesh")
        self.click("Hitboxes")
        hitboxes = self.canvas()["air"]
        self.click("Mesh")
        self.click("Hitboxes")
        return mesh, hitboxes

    def test_mesh_and_hitboxes_are_drawn_upright_and_can_be_hidden(self):
        self.open(view="front")
        both = self.canvas()
        self.assertGreater(both["hitboxes"]["count"], 20_000)
        self.assertLess(distance(both["eye"], both["head"]), 40)
        self.click("Eye and facing")
        self.click("Hitboxes")
        mesh = self.canvas()
        self.assertGreater(mesh["mesh"]["count"], 20_000)
        self.assertEqual((mesh["hitboxes"]["count"], mesh["eye"]["count"]), (0, 0))
        self.click("Mesh")
        self.click("Hitboxes")
        hitboxes = self.canvas()
        self.assertLess(hitboxes["mesh"]["count"], 500)
        self.assertGreater(hitboxes["hitboxes"]["count"], 20_000)
        self.assertLess(hitboxes["head"]["y"], mesh["mesh"]["y"] - 150)

    def test_choosing_a_clip_and_scrubbing_move_mesh_and_hitboxes_together(self):
        self.open(view="side", gaps=1, hide="hitboxes,eye")
        poses = [self.centres()]
        self.row("clips", "sprint").click()
        poses.append(self.centres())
        slider = self.find("#slider")
        ActionChains(self.browser).move_to_element_with_offset(slider, -slider.size["width"] // 4, 0).click().perform()
        self.assertAlmostEqual(self.time() / float(slider.get_attribute("max")), 0.25, delta=0.03)
        poses.append(self.centres())
        for (old_mesh, old_hitboxes), (mesh, hitboxes) in zip(poses, poses[1:], strict=False):
            self.assertGreater(distance(old_mesh, mesh), 5)
            self.assertGreater(distance(old_hitboxes, hitboxes), 5)
            self.assertLess(distance(mesh, hitboxes), 15)

    def test_blending_turns_a_joint_without_shrinking_it(self):
        self.open()
        x_axis, position, hidden = self.browser.execute_script("""
            const from = new THREE.Matrix4().makeScale(2, 2, 2);
            const to = new THREE.Matrix4().makeRotationZ(Math.PI / 2).multiply(from).setPosition(4, 0, 0);
            const half = blendTransforms(from, to, 0.5).elements;
            const hidden = blendTransforms(from, new THREE.Matrix4().set(...Array(15).fill(0), 1), 0.5).elements;
            return [half.slice(0, 3), half.slice(12, 15), hidden.slice(0, 3)];""")
        self.assertEqual([round(part, 3) for part in x_axis + position + hidden], [1.414, 1.414, 0, 2, 0, 0, 1, 0, 0])

    def test_gaps_show_bare_mesh_and_air(self):
        self.open(view="front", gaps=1, hide="eye")
        fitted = self.canvas()
        self.assertGreater(fitted["air"]["count"], 0)
        self.assertLess(fitted["bare"]["count"] + fitted["air"]["count"], fitted["mesh"]["count"] / 2)
        data = self.data()
        data["rig"]["hitboxes"].remove(self.head())
        self.open(self.page_with(data), view="front", gaps=1, hide="eye")
        headless = self.canvas()
        self.assertGreater(headless["bare"]["count"], fitted["bare"]["count"] + 1000)
        self.assertLess(headless["bare"]["y"], headless["mesh"]["y"])
        self.press("g")
        self.assertEqual(self.canvas()["bare"]["count"], 0)

    def test_any_units_and_axes_give_the_same_picture(self):
        self.open(view="side", clip="aim")
        expected = self.canvas()
        self.assertGreater(expected["eye"]["x"], expected["head"]["x"] + 30, "the arrow points the way it faces")
        self.assertEqual(self.text("#scale"), "Grid 0.2")
        page = self.import_character(HUMANOID, "converted", "--scale", 100, "--axes", "z,x,y")
        self.open(page, view="side", clip="aim")
        self.assertEqual((self.text("#scale"), json.loads(self.text("#data"))["up"].get("z")), ("Grid 20", 1))
        drawn = self.canvas()
        for color in ("head", "eye"):
            self.assertLess(distance(drawn[color], expected[color]), 10, color)
            self.assertAlmostEqual(drawn[color]["count"] / expected[color]["count"], 1, delta=0.25)

    def test_an_orbit_is_kept_until_a_preset_is_chosen(self):
        self.open(view="side")
        side = self.canvas()["eye"]
        ActionChains(self.browser).drag_and_drop_by_offset(self.find("#canvas"), -350, 0).perform()
        self.row("clips", "idle").click()
        self.assertLess(self.canvas()["eye"]["x"], side["x"] - 50)
        self.assertEqual(self.cells('#presets [aria-pressed="true"], #hitboxes [aria-selected="true"]'), [])
        self.click("Side")
        self.assertLess(distance(self.canvas()["eye"], side), 20)

    def test_plays_and_pauses(self):
        self.open()
        self.assertEqual(self.chosen_clip(), "Rest pose")
        self.assertFalse(self.find("#play").is_enabled())
        self.row("clips", "walk").click()
        self.wait_until(lambda: self.time() > 0)
        self.click("Pause")
        paused = self.time()
        self.canvas()
        self.assertEqual(self.time(), paused)
        Select(self.find("#speed")).select_by_value("0.1")
        self.click("Play")
        self.wait_until(lambda: self.time() != paused)
        self.press(Keys.ARROW_RIGHT)
        self.assertEqual(self.text("#play"), "Play")

    def test_address_opens_a_state_paused(self):
        self.open(clip="run", time=0.4, view="side")
        self.canvas()
        self.assertEqual((self.chosen_clip(), self.time(), self.text("#play")), ("run", 0.4, "Play"))
        self.assertEqual(self.text('#presets [aria-pressed="true"]'), "Side")
        self.find("#filter").send_keys("walk")
        self.browser.execute_script("location.hash = 'clip=swing&time=1e9'")
        self.wait_until(lambda: self.chosen_clip() == "swing")
        self.assertTrue(self.row("clips", "swing").is_displayed())
        self.assertAlmostEqual(self.time(), float(self.find("#slider").get_attribute("max")))
        self.open(clip="dance", time="soon", view="below")
        self.assertEqual(self.text("#warnings"), 'There is no clip named "dance".There is no view named "below".')
        self.assertEqual((self.chosen_clip(), self.time()), ("Rest pose", 0))

    def test_filter_narrows_hundreds_of_clips(self):
        data = self.data()
        rest = data["clips"][0]
        data["clips"] = [rest] + [rest | {"name": f"{side}_{i}"} for side in ("Left", "Right") for i in range(300)]
        self.open(self.page_with(data))
        self.assertEqual(self.text("#count"), "600 clips")
        self.find("#filter").send_keys("99 right")
        self.assertEqual(self.text("#count"), "3 of 600 clips")
        self.press(Keys.ARROW_DOWN, Keys.ARROW_DOWN)
        self.assertEqual(self.chosen_clip(), "Right_199")

    def test_fit_and_zones_are_listed(self):
        data = self.data()
        self.open()
        shares = [data["fit"].get(name, 0) for name in ("silhouette", "head", "air")]
        self.assertEqual([cells[0] for cells in self.cells("#fit dd")], [f"{share:.1%}" for share in shares])
        zones = {hitbox["tags"][0] for hitbox in data["rig"]["hitboxes"]}
        self.assertCountEqual([cells[1] for cells in self.cells("#zones li")], zones)
        self.open(self.page_with({"clips": [{"frameCount": 1}]}))
        self.canvas()
        self.assertEqual([cells[0] for cells in self.cells("#fit dd")], ["0.0%", "none", "0.0%"])

    def test_hovering_or_choosing_a_hitbox_highlights_and_describes_it(self):
        head = self.head()
        self.open(view="front", hide="mesh,eye")
        plain = self.canvas()
        self.assertEqual(plain["chosen"]["count"], 0)
        ActionChains(self.browser).move_to_element(self.row("hitboxes", head["name"])).perform()
        self.assertLess(distance(self.canvas()["chosen"], plain["head"]), 20)
        facts = self.definitions("#details dl")
        self.assertEqual(facts["Bone"], head["bone"])
        self.assertIn(facts["Shape"], head)
        ActionChains(self.browser).move_to_element(self.find("h1")).perform()
        self.assertEqual(self.canvas()["chosen"]["count"], 0)

        canvas = self.find("#canvas")
        x, y = plain["head"]["x"] - canvas.size["width"] / 2, plain["head"]["y"] - canvas.size["height"] / 2
        ActionChains(self.browser).move_to_element_with_offset(canvas, x, y).click().perform()
        ActionChains(self.browser).move_to_element(self.find("h1")).perform()
        self.assertEqual(self.text('#hitboxes [aria-selected="true"] span'), head["name"])
        self.assertGreater(self.canvas()["chosen"]["count"], 1000)
        self.press(Keys.ESCAPE)
        self.assertEqual(self.canvas()["chosen"]["count"], 0)

    def test_each_shape_has_its_size(self):
        data = self.data()
        data["rig"]["hitboxes"] = [
            {"name": "ball", "sphere": {"radius": 0.12345}},
            {"name": "pill", "capsule": {"b": {"x": 3, "y": 4}, "radius": 1}},
            {"name": "crate", "box": {"halfExtents": {"x": 1, "y": 2, "z": 3}}},
        ]
        self.open(self.page_with(data))
        sizes = {"ball": ("Radius", "0.123"), "pill": ("Tip to tip", "7"), "crate": ("Size", "2 × 4 × 6")}
        for name, size in sizes.items():
            self.row("hitboxes", name).click()
            self.assertIn(size, self.definitions("#details dl").items())

    def assert_no_markup_ran(self):
        self.assertEqual(self.browser.find_elements(By.TAG_NAME, "img"), [])
        self.assertIsNone(self.browser.execute_script("return window.ran"))

    def test_names_from_the_file_stay_text(self):
        clip, joint = f"clip{HOSTILE}", f"hand{HOSTILE}"
        character = self.folder / "hostile.glb"
        character.write_bytes(renamed_glb({"run": clip, "hand_l": joint}))
        self.open(self.import_character(character, "hostile"), clip=clip, hitbox=MARKUP)
        self.assertEqual(self.chosen_clip(), clip)
        self.assertIn(MARKUP, self.text("#warnings"))
        self.assert_no_markup_ran()

    def test_names_in_the_rig_stay_text(self):
        data = self.data()
        data["name"] = HOSTILE
        data["rig"]["bones"][0] = HOSTILE
        data["rig"]["hitboxes"][0] |= {"name": HOSTILE, "bone": HOSTILE, "tags": [HOSTILE]}
        data["rig"]["hitboxes"][1]["tags"] = ["__proto__"]
        self.open(self.page_with(data), hitbox=HOSTILE)
        for selector in ("title", "#character", "#zones", "#hitboxes", "#details h3", "#details dl"):
            self.assertIn(HOSTILE, self.text(selector), selector)
        self.assertIn("__proto__", self.text("#zones"))
        self.assert_no_markup_ran()

    def test_page_loads_nothing_and_may_not(self):
        self.open()
        self.assert_offline()

    def test_lists_remain_without_webgl(self):
        self.browser = start_browser("--disable-3d-apis")
        self.addCleanup(self.browser.quit)
        self.open(clip="walk", hitbox=self.head()["name"])
        self.assertIn("needs WebGL", self.find("#notice").text)
        self.assertEqual((self.chosen_clip(), self.definitions("#details dl")["Bone"]), ("walk", self.head()["bone"]))


if __name__ == "__main__":
    main(__doc__)
