"""`./dev` starts no daemon, and stops at once on a system that cannot build the project."""

import os
import re
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, "tests/deploy")
import support  # noqa: E402

SERVICE_FILE = re.compile(r"/systemd/system/.*\.(service|socket|timer)$|^/etc/init\.d/.", re.MULTILINE)


def packages_that_dev_installs():
    scripts = "".join(path.read_text() for path in (Path("dev"), *Path("tools/scripts").glob("*.sh")))
    calls = re.findall(r"need_packages ([a-z][\w.+ -]*)", scripts.replace("\\\n", ""))
    return {package for call in calls for package in call.split()}


class SetupTest(unittest.TestCase):
    def test_no_package_that_it_installs_is_a_service(self):
        packages = packages_that_dev_installs()
        self.assertLessEqual({"cmake", "chromium", "libbullet-dev"}, packages)
        for package in packages:
            self.assertNotRegex(support.run("dpkg-query", "--listfiles", package).stdout, SERVICE_FILE, package)
        self.assertFalse({"prometheus", "haproxy"} & packages)

    def dev_with_c_library(self, version):
        getconf = Path(self.enterContext(tempfile.TemporaryDirectory()), "getconf")
        getconf.write_text(f"#!/bin/sh\necho glibc {version}\n")
        getconf.chmod(0o755)
        return support.run("./dev", "install-packages", "build", PATH=f"{getconf.parent}:{os.environ['PATH']}")

    def test_an_old_system_is_told_so_before_anything_is_installed(self):
        result = self.dev_with_c_library("2.35")
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stdout, r"\AThis system is too old.*2\.35.*Debian 12")
        self.assertEqual(self.dev_with_c_library("2.36").returncode, 0)


if __name__ == "__main__":
    support.main()
