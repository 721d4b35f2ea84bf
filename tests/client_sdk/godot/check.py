"""The addon in a real Godot, from its zip and outside the checkout. `./dev godot` runs this."""

import re
import shlex
import shutil
import sys
import tempfile
import unittest
import zipfile
from pathlib import Path

from lag import lagging

sys.path.insert(0, "tests/deploy")
import support  # noqa: E402

CASES = Path("tests/client_sdk/godot/cases")
TOOL = ("--fixed-fps", "60", "-s", "addons/hindsight/tool.gd", "--")
TWO_NODES_SAY = "Hit.Zone.Head for 70.0\nwall at 3.0\n"
EVERY_KIND = {"BoxShape3D", "SphereShape3D", "CapsuleShape3D", "CylinderShape3D", "ConvexPolygonShape3D",
              "ConcavePolygonShape3D", "HeightMapShape3D", "WorldBoundaryShape3D", "GridMap", "CSGBox3D",
              "actors' hitboxes", "obstacles"}
NEW_PROJECT = """
[application]
run/main_scene="res://cases/two_nodes.tscn"
[editor_plugins]
enabled=PackedStringArray("res://addons/hindsight/plugin.cfg")
"""
EXPORT_PRESET = """
[preset.0]
name="Linux"
platform="Linux"
runnable=true
export_filter="all_resources"
include_filter=""
exclude_filter=""
[preset.0.options]
custom_template/release="{template}"
"""


class Project:
    def __init__(self, folder):
        self.folder = folder
        # So that nothing is written to the developer's own settings.
        self.variables = {f"XDG_{kind}_HOME": str(folder.parent / kind) for kind in ("DATA", "CONFIG", "CACHE")}
        with zipfile.ZipFile(max(Path("build").glob("hindsight-godot-*.zip"))) as addon:
            addon.extractall(folder)
        # Godot 4.6 crashes as it quits a headless import that has found a new extension, whichever it is.
        (folder / ".godot").mkdir()
        (folder / ".godot/extension_list.cfg").write_text("res://addons/hindsight/hindsight.gdextension\n")
        self.output_of("--import")

    def command(self, *arguments):
        return ("godot", "--headless", "--no-header", "--path", self.folder, *arguments)

    def run(self, *arguments):
        return support.run(*self.command(*arguments), **self.variables)

    def output_of(self, *arguments):
        done = self.run(*arguments)
        assert done.returncode == 0 and not re.search("ERROR|WARNING", done.stdout), done.stdout
        return done.stdout


class SampleTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory())) / "project"
        shutil.copytree("client_sdk/godot/sample", folder)
        shutil.copytree(CASES, folder / "cases")
        cls.project = Project(folder)

    def passes(self, name, *arguments):
        output = self.project.run("--fixed-fps", "60", "-s", f"cases/{name}.gd", "--", *arguments).stdout
        count = (CASES / f"{name}.gd").read_text().count("\nfunc test_")
        self.assertTrue(output.endswith(f"{count} passed\n"), output)

    def test_combat_embedded(self):
        self.passes("combat")

    def test_combat_remote(self):
        with support.Server() as server:
            self.passes("combat", server.address)
            self.assertGreater(server.total("hindsight_frames_total"), 0)

    def test_rigs(self):
        self.passes("rigs")

    def test_mistakes(self):
        self.passes("mistakes")

    def test_the_ray_check_names_causes(self):
        self.passes("differences")

    def test_the_clients_half(self):
        self.passes("client_half")

    def test_rays_agree_with_both_of_godots_physics_engines(self):
        override = self.project.folder / "override.cfg"
        self.addCleanup(override.unlink)
        for engine in ("GodotPhysics3D", "Jolt Physics"):
            override.write_text(f'[physics]\n3d/physics_engine="{engine}"\n')
            report = self.project.output_of(*TOOL, "check", "cases/every_collider.tscn", "4000")
            agreed = int(re.match(r"(\d+) of 4000 rays agree", report).group(1))
            print(f"\n{engine}: {agreed} of 4000 rays agree")
            self.assertGreaterEqual(agreed, 3996, report)
            struck = {kind for count, kind in re.findall(r"^ +(\d+)  (.+)$", report, re.M) if int(count) >= 10}
            self.assertLessEqual(EVERY_KIND, struck)

    def test_a_scene_with_no_match_can_be_checked_and_so_can_one_that_joins_a_server(self):
        for scene in ("soldier.tscn", "main.tscn"):
            self.assertIn("actors' hitboxes", self.project.output_of(*TOOL, "check", scene))

    def test_a_client_with_150_ms_of_lag_lands_its_headshots(self):
        with support.Process(*self.project.command("--", "--serve", "0"), **self.project.variables) as server:
            server_port = int(server.wait_for(r"Serving on port (\d+)").group(1))
            with lagging(server_port, 0.150) as port:
                output = self.project.output_of("-s", "cases/bot.gd", "--", "--join", "127.0.0.1", str(port))
        figures = {name: float(value) for name, value in re.findall(r"(.+): ([\d.]+)", output)}
        print(f"\nHeadshots: {figures['stamped']:.0f} of 200, and {figures['unstamped']:.0f} of 50 with no stamp")
        self.assertGreaterEqual(figures["round trip"], 145)
        self.assertGreaterEqual(figures["stamped"], 196)
        self.assertLess(figures["unstamped"], 15)


class NewProjectTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.home = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        folder = cls.home / "new game"
        (folder / "cases").mkdir(parents=True)
        for file in CASES.glob("two_nodes.*"):
            shutil.copy(file, folder / "cases")
        (folder / "project.godot").write_text(NEW_PROJECT)
        (folder / "compose.yaml").write_text("password: private-to-the-studio")
        cls.project = Project(folder)

    def test_two_nodes_give_a_rewound_headshot(self):
        self.assertEqual(self.project.output_of(), TWO_NODES_SAY)

    def test_a_service_plays_the_saved_content(self):
        content = self.home / "content"
        for _ in range(2):
            self.project.output_of(*TOOL, "save", "cases/two_nodes.tscn", content, "range")
        self.assertIn("OK: 1 rulesets, 1 levels", support.run(support.binary(), "check", content).stdout)
        with support.Server(content=content) as server:
            self.assertEqual(self.project.output_of("--", server.address, "range"), TWO_NODES_SAY)

    def test_an_exported_game_has_its_libraries_and_rules_but_no_other_yaml(self):
        launcher = shutil.which("godot-template-release")
        if launcher is None or not Path(launcher).read_bytes().startswith(b"#!"):
            self.skipTest("it needs the export template that ./dev unpacks")
        _, loader, *flags, template, _ = shlex.split(Path(launcher).read_text().splitlines()[1])
        (self.project.folder / "export_presets.cfg").write_text(EXPORT_PRESET.format(template=template))
        game = self.home / "exported/game.x86_64"
        game.parent.mkdir()
        self.project.output_of("--export-release", "Linux", game)
        self.assertNotIn(b"private-to-the-studio", game.with_suffix(".pck").read_bytes())
        # Godot looks for its files beside the program that was started, which is the loader.
        started = shutil.copy(loader, game.with_suffix(""))
        done = support.run(started, *flags, game, "--headless", "--no-header", folder="/", **self.project.variables)
        self.assertIn(TWO_NODES_SAY, done.stdout)
        self.assertNotIn("Hindsight:", done.stdout)


if __name__ == "__main__":
    support.main()
