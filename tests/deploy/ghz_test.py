"""ghz never reads a reply, so these send its data files to a real server and do."""

import unittest
from pathlib import Path

import support

ACCEPTED = 1


class GhzTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.server = cls.enterClassContext(support.Server())

    def test_configurations_use_reflection_and_static_data(self):
        for name, method in (("simulate", "Simulate"), ("run_match", "RunMatch")):
            config = support.ghz_config(name)
            self.assertEqual(config["call"], f"{support.SERVICE}.{method}")
            # The default cuts off the calls that are running at the end, which then count as failed.
            self.assertEqual(config["duration-stop"], "wait")
            # A call count would cycle the frames, and so run time backwards.
            self.assertFalse({"proto", "protoset", "stream-call-count"} & set(config))
            # A template costs ghz more than the call costs the server.
            self.assertNotIn("{{", Path(config["data-file"]).read_text())

    def test_reflection_describes_the_service(self):
        # A ServerReflectionRequest with field 4, file_containing_symbol. Debian has no Python package for it.
        request = bytes([4 << 3 | 2, len(support.SERVICE)]) + support.SERVICE.encode()
        with self.server.channel() as channel:
            ask = channel.stream_stream("/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo")
            [answer] = ask(iter([request]), support.PATIENCE_SECONDS)
        self.assertIn(b".hindsight.v1.SimulateRequest", answer)

    def test_every_shot_is_rewound_and_hits(self):
        results = self.server.simulate(support.simulate_request()).results
        self.assertEqual([problem for result in results for problem in result.problems], [])
        verdicts = [verdict for result in results for verdict in result.verdicts]
        self.assertGreater(len(verdicts), 20)
        for verdict in verdicts:
            self.assertEqual(verdict.outcome, ACCEPTED, verdict)
            self.assertEqual(verdict.rewind.used_us, verdict.rewind.asked_us)
        self.assertEqual({hit.command_id for result in results for hit in result.hits},
                         {verdict.command_id for verdict in verdicts})
        self.assertEqual(sum(damage.fatal for result in results for damage in result.damages), 4)

    def test_the_rifle_shots_would_miss_without_rewind(self):
        request = support.simulate_request()
        for frame in request.frames:
            for command in frame.commands:
                command.client_time_us = frame.time_us
        hits = [hit for result in self.server.simulate(request).results for hit in result.hits]
        self.assertEqual([hit for hit in hits if hit.weapon == "rifle"], [])

    def test_the_stream_is_the_same_match_and_moves_the_hit_counter(self):
        expected = list(self.server.simulate(support.simulate_request()).results)
        before = self.server.total("hindsight_hits_total")
        ready, *answers = self.server.run_match(support.run_match_requests())
        self.assertTrue(ready.HasField("ready"))
        self.assertEqual([answer.result for answer in answers], expected)
        self.assertEqual(self.server.total("hindsight_hits_total") - before, sum(len(r.hits) for r in expected))


if __name__ == "__main__":
    support.main()
