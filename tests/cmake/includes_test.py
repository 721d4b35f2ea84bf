"""The build refuses an include that goes against the layers."""

import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, "tests/deploy")
import support  # noqa: E402


class LayersTest(unittest.TestCase):
    def check(self, file, header):
        root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (root / file).parent.mkdir(parents=True)
        (root / file).write_text(f'#include "{header}"\n')
        result = support.run("cmake", f"-DROOT={root}", "-P", "cmake/check_layers.cmake")
        return result.returncode, " ".join(result.stdout.split())

    def test_what_is_above_may_be_included(self):
        for file, header in (("tools/cli/a.cc", "hindsight/client.h"),
                             ("service/engine/state/a.h", "service/engine/rewind/history.h"),
                             ("service/engine/rewind/a.cc", "service/engine/rewind/internal/track.h")):
            self.assertEqual(self.check(file, header), (0, ""))

    def test_each_kind_of_wrong_include_is_named(self):
        for file, header, cause in (
                ("service/engine/rewind/a.cc", "service/engine/state/actor.h", "not in its folder or one before"),
                ("service/session/a.cc", "hindsight/client.h", "not in its folder or one before"),
                ("client_sdk/src/core/a.cc", "tools/bots/bot.h", "not in its folder or one before"),
                ("service/engine/state/a.cc", "service/engine/rewind/internal/track.h", "private"),
                ("service/engine/rewind/a.h", "service/engine/rewind/internal/track.h", "private"),
                ("service/engine/match/a.cc", "chrono", "no clock"),
                ("service/server/rpc/a.cc", "service/engine/match/match.h", "asks Session"),
                ("service/session/a.cc", "google/protobuf/wire_format_lite.h", "internal to Protobuf"),
                ("service/unheard_of/a.cc", "vector", "in no folder")):
            with self.subTest(file=file, header=header):
                code, output = self.check(file, header)
                self.assertEqual(code, 1)
                self.assertIn(file, output)
                self.assertIn(cause, output)


if __name__ == "__main__":
    support.main()
