"""The sealed library, in a host that has its own Protobuf. `./dev sealed` runs this."""

import re
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, "tests/deploy")
import support  # noqa: E402

SEALED = Path("build-sealed/lib").resolve()
USUAL = Path("build/lib").resolve()
INCLUDE = Path("client_sdk/include")
HEADSHOT = "command 1 rewound 110 ms\nactor 2 takes damage 70 from rifle, health 30\n"
# A file name that the SDK registers too, which one Protobuf shared between the two would refuse.
HOSTS_PROTO = "hindsight/v1/geometry.proto"


def output_of(*command):
    done = support.run(*command)
    assert done.returncode == 0, f"{command} failed:\n{done.stdout}"
    return done.stdout


class SealedTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.address = cls.enterClassContext(support.Server()).address
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.host = folder / "host"
        output_of("protoc", "-Iproto", f"--cpp_out={folder}", HOSTS_PROTO)
        output_of("cc", "-c", f"-I{INCLUDE}", "client_sdk/examples/headshot.c", "-o", folder / "game.o")
        output_of("c++", f"-I{folder}", (folder / HOSTS_PROTO).with_suffix(".pb.cc"), folder / "game.o", "-rdynamic",
                  "-lprotobuf", f"-L{SEALED}", "-lhindsight", "-o", cls.host)

    def test_a_host_with_its_own_protobuf_plays_a_match(self):
        self.assertEqual(support.run(self.host, self.address, LD_LIBRARY_PATH=str(SEALED)).stdout, HEADSHOT)

    def test_the_same_host_clashes_with_the_usual_library(self):
        self.assertIn("already exists", support.run(self.host, self.address, LD_LIBRARY_PATH=str(USUAL)).stdout)

    def test_it_exports_exactly_the_header(self):
        declared = re.findall(r"\b(hindsight_\w+)\(", (INCLUDE / "hindsight/hindsight.h").read_text())
        exported = output_of("nm", "-D", "--defined-only", "--just-symbols", SEALED / "libhindsight.so")
        self.assertEqual(set(exported.split()), set(declared))

    def test_it_loads_none_of_what_it_hides(self):
        self.assertNotRegex(output_of("ldd", SEALED / "libhindsight.so"), "lib(grpc|gpr|protobuf|absl|re2|ssl|crypto)")


if __name__ == "__main__":
    support.main()
