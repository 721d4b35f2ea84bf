"""The SDK as a game team gets it: installed, fetched or packaged, and used from outside the checkout."""

import os
import re
import shutil
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, "tests/deploy")
import support  # noqa: E402

EXAMPLES = Path("client_sdk/examples").resolve()
HEADSHOT = "command 1 rewound 110 ms\nactor 2 takes damage 70 from rifle, health 30\n"
TWO_HEADSHOTS = "actor 2 takes damage 70 from rifle, health 30\nactor 2 takes damage 70 from rifle, health 0\n"
THREE_LASERS = "".join(f"actor 2 takes damage 40, health {left}\n" for left in (60, 20, -20)) + "actor 2 is dead\n"
BUILD_SECONDS = 1100


def build_folder():
    return Path(support.binary()).parent.parent


class PackageTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.address = cls.enterClassContext(support.Server()).address
        # Moved after installing, since nothing may remember where it was put.
        cls.output_of("cmake", "--install", build_folder(), "--prefix", cls.folder / "first")
        cls.prefix = (cls.folder / "first").rename(cls.folder / "moved")
        cls.libraries = next(cls.prefix.rglob("libhindsight.so")).parent

    @classmethod
    def output_of(cls, *command, **variables):
        done = support.run(*command, folder=cls.folder, seconds=BUILD_SECONDS, **variables)
        assert done.returncode == 0, f"{command} failed:\n{done.stdout}"
        return done.stdout

    def build_consumer(self, name, *definitions):
        build = self.folder / name
        self.output_of("cmake", "-G", "Ninja", "-S", Path("tests/packaging/consumer").resolve(), "-B", build,
                       f"-DEXAMPLES={EXAMPLES}", *definitions)
        self.output_of("cmake", "--build", build, "--parallel", str(os.cpu_count()))
        self.assertEqual(self.output_of(build / "cxx_remote", self.address), TWO_HEADSHOTS)
        self.assertEqual(self.output_of(build / "c_remote", self.address), HEADSHOT)
        return build

    def test_the_demo_runs_from_an_unrelated_folder(self):
        output = self.output_of(self.prefix / "bin/hindsight", "demo", "--seconds", "1", TMPDIR=str(self.folder))
        self.assertIn("with rewind", output)
        self.assertTrue(Path(re.search(r"file://(\S+\.html)", output).group(1)).is_file())

    def test_find_package_gives_all_four_libraries(self):
        build = self.build_consumer("found", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.assertEqual(self.output_of(build / "cxx_embedded"), THREE_LASERS)
        self.assertEqual(self.output_of(build / "c_embedded"), HEADSHOT)

    def test_fetch_content_builds_a_client_and_no_server_or_tests(self):
        repository = self.folder / "repository"
        for part in ("proto", "service", "client_sdk", "tools", "cmake", "deploy", "tests"):
            shutil.copytree(part, repository / part, ignore=shutil.ignore_patterns("node_modules"))
        shutil.copy("CMakeLists.txt", repository)
        git = ("git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@localhost")
        for step in (("init", "-b", "main"), ("add", "."), ("commit", "--no-gpg-sign", "-m", "Copy")):
            self.output_of(*git, *step)
        build = self.build_consumer("fetched", f"-DHINDSIGHT_URL=file://{repository}")
        targets = self.output_of("cmake", "--build", build, "--target", "help")
        self.assertIn("hindsight_client", targets)
        self.assertNotRegex(targets, "_tests|hindsight_rpc|hindsight_level")

    def test_pkg_config_builds_plain_c(self):
        for library in ("hindsight", "hindsight_embedded"):
            flags = self.output_of("pkg-config", "--cflags", "--libs", library,
                                   PKG_CONFIG_PATH=str(self.libraries / "pkgconfig")).split()
            self.output_of("cc", "-std=c99", "-pedantic", "-Werror", EXAMPLES / "headshot.c", *flags, "-o", "plain")
            self.assertEqual(self.output_of("./plain", self.address, LD_LIBRARY_PATH=str(self.libraries)), HEADSHOT)

    def test_the_game_can_keep_health(self):
        self.assertEqual(self.output_of(build_folder() / "bin/game_health", self.address), THREE_LASERS)

    def test_csharp_calls_it_by_pinvoke(self):
        binding = (self.prefix / "share/hindsight/csharp/Hindsight").glob("*.cs")
        self.output_of("mcs", EXAMPLES / "Headshot.cs", *binding, "-out:Headshot.exe")
        output = self.output_of("mono", "Headshot.exe", self.address, LD_LIBRARY_PATH=str(self.libraries))
        self.assertEqual(output, HEADSHOT)

    def test_python_needs_only_the_installed_protos(self):
        protos = self.prefix / "share/hindsight/proto"
        self.output_of("protoc", f"-I{protos}", "--python_out=.", "--grpc_out=.",
                       f"--plugin=protoc-gen-grpc={shutil.which('grpc_python_plugin')}", *protos.rglob("*.proto"))
        output = self.output_of(sys.executable, EXAMPLES / "headshot.py", self.address,
                                PYTHONPATH=str(self.folder), no_proxy="127.0.0.1")
        self.assertEqual(output, HEADSHOT)

    def test_each_c_library_exports_exactly_the_header(self):
        header = (self.prefix / "include/hindsight/hindsight.h").read_text()
        declared = set(re.findall(r"\b(hindsight_\w+)\(", header))
        for library in ("libhindsight.so", "libhindsight_embedded.so"):
            symbols = self.output_of("nm", "-D", "--defined-only", "--just-symbols", self.libraries / library)
            self.assertEqual(set(symbols.split()), declared)

    def test_neither_build_carries_the_others_libraries(self):
        remote = self.output_of("ldd", self.libraries / "libhindsight.so")
        embedded = self.output_of("ldd", self.libraries / "libhindsight_embedded.so")
        self.assertEqual(("libgrpc" in remote, "libassimp" in remote), (True, False))
        self.assertEqual(("libgrpc" in embedded, "libassimp" in embedded), (False, True))

    def test_walls_stand_in_a_host_that_has_its_own_embree(self):
        # It stands in for Embree 4, whose functions have Embree 3's names and take other arguments.
        (self.folder / "embree.c").write_text("void rtcIntersect1(void) {} void rtcPointQuery(void) {}")
        self.output_of("cc", Path("tests/packaging/ask.c").resolve(), "embree.c", "-rdynamic",
                       f"-I{self.prefix}/include", f"-L{self.libraries}", "-lhindsight_embedded", "-o", "host")
        output = self.output_of("./host", self.prefix / "share/hindsight/content", "minimal", "arena",
                                LD_LIBRARY_PATH=str(self.libraries))
        self.assertIn("wall at", output)
        self.assertNotIn(" rtc", self.output_of("nm", "-D", self.libraries / "libhindsight_embedded.so"))

    def test_cpack_makes_a_deb_that_names_its_dependencies(self):
        self.output_of("cpack", "--config", build_folder() / "CPackConfig.cmake", "-B", "deb")
        (package,) = (self.folder / "deb").glob("hindsight_*.deb")
        self.assertIn("libgrpc++", self.output_of("dpkg-deb", "--field", package, "Depends"))
        contents = self.output_of("dpkg-deb", "--contents", package)
        for path in ("bin/hindsight", "include/hindsight/client.h", "share/hindsight/content/rulesets/shooter.yaml"):
            self.assertIn(f"./usr/{path}\n", contents)


if __name__ == "__main__":
    support.main()
