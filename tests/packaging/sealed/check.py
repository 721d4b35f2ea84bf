"""The sealed libraries, from their archive. `./dev sealed` runs this."""

import ctypes
import json
import re
import shutil
import sys
import tarfile
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, "tests/deploy")
import support  # noqa: E402

USUAL = Path("build/lib").resolve()
LIBRARIES = ("hindsight", "hindsight_embedded")
HEADSHOT = "command 1 rewound 110 ms\nactor 2 takes damage 70 from rifle, health 30\n"
# A file name that the SDK registers too, which one Protobuf shared between the two would refuse.
HOSTS_PROTO = "hindsight/v1/client.proto"


def output_of(*command, **variables):
    done = support.run(*command, **variables)
    assert done.returncode == 0, f"{command} failed:\n{done.stdout}"
    return done.stdout


class SealedTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.address = cls.enterClassContext(support.Server()).address
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        with tarfile.open(max(Path("build").glob("hindsight-sealed-*.tar.gz"))) as archive:
            archive.extractall(cls.folder)
        (cls.root,) = cls.folder.iterdir()
        cls.sealed = cls.root / "lib"
        cls.flags = (f"-I{cls.root / 'include'}", f"-L{cls.sealed}")
        cls.ask = cls.folder / "ask"
        output_of("cc", "tests/packaging/ask.c", *cls.flags, "-lhindsight_embedded", "-o", cls.ask)

    def answer(self, libraries, content, ruleset, level):
        return support.run(self.ask, content, ruleset, level, LD_LIBRARY_PATH=str(libraries)).stdout

    def test_a_host_with_its_own_protobuf_plays_a_match_that_the_usual_libraries_cannot(self):
        host, game = self.folder / "host", self.folder / "game.o"
        output_of("protoc", "-Iproto", f"--cpp_out={self.folder}", HOSTS_PROTO)
        output_of("cc", "-c", *self.flags, "client_sdk/examples/headshot.c", "-o", game)
        for library in LIBRARIES:
            output_of("c++", f"-I{self.folder}", (self.folder / HOSTS_PROTO).with_suffix(".pb.cc"), game, "-rdynamic",
                      "-lprotobuf", *self.flags, f"-l{library}", "-o", host)
            self.assertEqual(output_of(host, self.address, LD_LIBRARY_PATH=str(self.sealed)), HEADSHOT)
            self.assertIn("already exists", support.run(host, self.address, LD_LIBRARY_PATH=str(USUAL)).stdout)

    def test_each_exports_exactly_the_header(self):
        declared = re.findall(r"\b(hindsight_\w+)\(", (self.root / "include/hindsight/hindsight.h").read_text())
        for library in LIBRARIES:
            exported = output_of("nm", "-D", "--defined-only", "--just-symbols", self.sealed / f"lib{library}.so")
            self.assertEqual(set(exported.split()), set(declared))

    def test_each_needs_only_glibc_and_the_cxx_runtime(self):
        for library in LIBRARIES:
            needed = re.findall(r"NEEDED +(\S+?)\.so", output_of("objdump", "-p", self.sealed / f"lib{library}.so"))
            self.assertIn("libc", needed)
            self.assertLessEqual({name for name in needed if not name.startswith("ld-linux")},
                                 {"libc", "libm", "libstdc++", "libgcc_s"})

    def test_it_speaks_tls(self):
        key, certificate = self.folder / "key.pem", self.folder / "certificate.pem"
        output_of("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=hindsight",
                  "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate)
        library = ctypes.CDLL(self.sealed / "libhindsight.so")
        client, match = ctypes.c_void_p(), ctypes.c_void_p()
        as_json, setup = 1, b'{"ruleset_name": "minimal"}'
        with support.Server("--tls-cert", certificate, "--tls-key", key) as server:
            options = json.dumps({"addresses": [server.address], "tls": {"ca_file": str(certificate)}}).encode()
            library.hindsight_client_create(as_json, options, ctypes.c_size_t(len(options)), None, None,
                                            ctypes.byref(client))
            library.hindsight_match_open(client, as_json, setup, ctypes.c_size_t(len(setup)), ctypes.byref(match))
            self.assertEqual(library.hindsight_match_wait_ready(match, ctypes.c_int64(60_000_000)), 0)
            library.hindsight_match_close(match)
        library.hindsight_client_destroy(client)

    def test_the_archive_has_the_notices_and_their_licences(self):
        self.assertIn("Google", (self.root / "notices/libprotobuf.txt").read_text())
        self.assertIn("Apache License", (self.root / "notices/licenses/Apache-2.0").read_text())

    def test_prepared_content_gives_what_the_usual_library_reads_from_the_sources(self):
        prepared = self.folder / "prepared"
        output_of(support.binary(), "prepare", "deploy/content", prepared)
        rulesets = [path.stem for path in Path("deploy/content/rulesets").glob("*.yaml")]
        self.assertGreater(len(rulesets), 3)
        for ruleset in rulesets:
            expected = self.answer(USUAL, "deploy/content", ruleset, "arena")
            self.assertIn("wall at", expected)
            self.assertEqual(self.answer(self.sealed, prepared, ruleset, "arena"), expected)

    def test_it_reads_yaml_and_csv_itself_and_says_what_to_do_about_a_mesh(self):
        content = self.folder / "content"
        shutil.copytree("deploy/content/levels", content / "levels")
        (content / "rulesets").mkdir()
        # The column is found only if case is folded and the accent composed.
        (content / "rulesets/guns.csv").write_text("Name,DE\u0301GA\u0302TS,Range\nrifle,35,9\n", encoding="utf-16")
        (content / "rulesets/game.yaml").write_text(
            "tables: [{file: guns.csv, into: weapons, columns: {Name: id, dégâts: damage, Range: hitscan.range}}]",
            encoding="utf-8")
        self.assertIn('"damage":35', self.answer(self.sealed, content, "game", ""))
        self.assertRegex(self.answer(self.sealed, content, "game", "arena"), r"arena\.\w+: .*`hindsight prepare`")


if __name__ == "__main__":
    support.main()
