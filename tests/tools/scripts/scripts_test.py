"""`./dev loadtest` and `./dev monitor` report the truth, and leave nothing running."""

import json
import os
import sys
import tempfile
import time
import unittest
from pathlib import Path

sys.path.insert(0, "tests/deploy")
import support  # noqa: E402

LOADTEST = "tools/scripts/loadtest.sh"
MONITOR = "tools/scripts/monitor.sh"

# Stands in for ghz: makes one call, or none, and prints the report that it is given.
FAKE_GHZ = """#!/usr/bin/python3
import os, sys
sys.path.insert(0, "tests/deploy")
import grpc, support
if os.environ["CALL"]:
    channel = grpc.insecure_channel(sys.argv[-1], options=[("grpc.enable_http_proxy", 0)])
    channel.unary_unary(f"/{support.SERVICE}/Simulate")(support.simulate_request().SerializeToString())
print(os.environ["REPORT"])
"""


def descendants(pid):
    children = [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]
    return children + [inner for child in children for inner in descendants(child)]


class LoadtestTest(unittest.TestCase):
    def loadtest(self, statuses, call=True):
        ghz = Path(self.enterContext(tempfile.TemporaryDirectory()), "ghz")
        ghz.write_text(FAKE_GHZ)
        ghz.chmod(0o755)
        report = {"count": sum(statuses.values()), "total": 10**9, "rps": 1, "statusCodeDistribution": statuses,
                  "latencyDistribution": [{"percentage": 50, "latency": 1_500_000},
                                          {"percentage": 99, "latency": 2_000_000}]}
        return support.run(LOADTEST, HINDSIGHT_BINARY=support.binary(), GHZ=str(ghz), REPORT=json.dumps(report),
                           CALL="yes" if call else "")

    def test_a_good_run_gives_its_figures(self):
        result = self.loadtest({"OK": 1})
        self.assertEqual(result.returncode, 0, result.stdout)
        for name in ("simulate", "run_match"):
            self.assertIn(f"{name}: 1 calls, 1 a second; p50 1.5 ms, p99 2 ms\n  64 frames a second", result.stdout)

    def test_one_failed_call_fails_it(self):
        result = self.loadtest({"OK": 999, "Unavailable": 1})
        self.assertEqual(result.returncode, 1)
        self.assertIn('"Unavailable":1', result.stdout)

    def test_a_run_with_no_hit_fails_it(self):
        result = self.loadtest({"OK": 1}, call=False)
        self.assertEqual(result.returncode, 1)
        self.assertIn("counted no hit", result.stdout)

    def test_a_ghz_that_is_named_but_missing_is_an_error(self):
        result = support.run(LOADTEST, GHZ="no-such-ghz")
        self.assertEqual(result.returncode, 1)
        self.assertIn("no-such-ghz, which is not a program", result.stdout)


class MonitorTest(unittest.TestCase):
    def test_it_ends_by_itself(self):
        result = support.run(MONITOR, "--seconds", "1", "--matches", "1", HINDSIGHT_BINARY=support.binary())
        self.assertEqual(result.returncode, 0, result.stdout)

    def test_prometheus_sees_the_load_and_a_signal_stops_everything(self):
        with support.Process(MONITOR, "--matches", "1", "--bots", "4", HINDSIGHT_BINARY=support.binary()) as monitor:
            prometheus = monitor.wait_for(r"Prometheus +(http://127\.0\.0\.1:\d+)\s")[1]
            actors = f"{prometheus}/api/v1/query?query=hindsight_actors%3E0"
            deadline = time.monotonic() + support.PATIENCE_SECONDS
            while not json.loads(support.get(actors))["data"]["result"]:
                self.assertLess(time.monotonic(), deadline, "no actor was ever scraped")
                time.sleep(0.25)
            started = descendants(monitor.process.pid)
        self.assertGreaterEqual(len(started), 3)
        self.assertEqual([pid for pid in started if os.path.exists(f"/proc/{pid}")], [])

    def test_bad_arguments_are_refused(self):
        for script in (MONITOR, LOADTEST):
            for arguments in (["--seconds"], ["--seconds", "soon"], ["--seconds", "0"], ["--unheard-of", "1"]):
                self.assertEqual(support.run(script, *arguments).returncode, 2, (script, arguments))


if __name__ == "__main__":
    support.main()
