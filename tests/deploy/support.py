"""What the deployment tests share: a real server, its metrics, and the messages that ghz sends it."""

import functools
import importlib
import json
import os
import re
import subprocess
import sys
import tempfile
import time
import unittest
import urllib.request
from pathlib import Path

import grpc
from google.protobuf import json_format

DEPLOY = Path("deploy")
OPERATIONS = Path("docs/operations.md")
SERVICE = "hindsight.v1.CombatService"
# Only ends a test that has hung. Nothing is asserted about speed.
PATIENCE_SECONDS = 120


def main():
    if len(sys.argv) < 2:
        sys.exit(f"usage, from the repository's root: {sys.argv[0]} PATH_TO_HINDSIGHT [TEST...]")
    unittest.main(argv=sys.argv[:1] + sys.argv[2:])


def binary():
    return str(Path(sys.argv[1]).resolve())


def environment(**added):
    """This process's, less any settings of the developer's own server."""
    return {name: value for name, value in os.environ.items() if not name.startswith("HINDSIGHT_")} | added


def run(*command, stdin="", folder=None, seconds=PATIENCE_SECONDS, **variables):
    """Both outputs are in the result's `stdout`."""
    return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                          cwd=folder, env=environment(**variables), timeout=seconds, check=False)


def get(url):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(url, timeout=PATIENCE_SECONDS) as response:
        return response.read().decode()


class Process:
    """Runs a command until the end of a `with` block."""

    def __init__(self, *command, **variables):
        self._folder = tempfile.TemporaryDirectory()
        self._log = Path(self._folder.name, "log")
        with self._log.open("w") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log, env=environment(**variables))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        try:
            self.process.wait(PATIENCE_SECONDS)
        finally:
            self.process.kill()
            self._folder.cleanup()

    def wait_for(self, pattern):
        """The pattern's first match in the output."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            over = self.process.poll() is not None or time.monotonic() > deadline
            output = self._log.read_text()
            if found := re.search(pattern, output):
                return found
            if over:
                self.process.kill()
                raise AssertionError(f"{self.process.args[0]} never said {pattern!r}:\n{output}")
            time.sleep(0.05)


class Server(Process):
    def __init__(self, *flags, content=DEPLOY / "content"):
        super().__init__(binary(), "serve", "--listen", "127.0.0.1:0", "--metrics-listen", "127.0.0.1:0",
                         "--content", content, "--workers", "1", "--drain-timeout-seconds", "1", *flags)
        self.address, self.metrics_address = self.wait_for(r"event=listening address=(\S+) metrics=(\S+)\s").groups()

    def scrape(self):
        return get(f"http://{self.metrics_address}/metrics")

    def total(self, metric):
        return sum(value for name, _, value in samples(self.scrape()) if name == metric)

    def simulate(self, request):
        with self.channel() as channel:
            call = channel.unary_unary(f"/{SERVICE}/Simulate")
            return messages().SimulateResponse.FromString(call(request.SerializeToString(), PATIENCE_SECONDS))

    def run_match(self, requests):
        with self.channel() as channel:
            call = channel.stream_stream(f"/{SERVICE}/RunMatch")
            answers = call((request.SerializeToString() for request in requests), PATIENCE_SECONDS)
            return [messages().RunMatchResponse.FromString(answer) for answer in answers]

    def channel(self):
        return grpc.insecure_channel(self.address, options=[("grpc.enable_http_proxy", 0)])


def samples(scrape):
    """Each series as (name, labels, value)."""
    return [(name, dict(re.findall(r'(\w+)="([^"]*)"', labels)), float(value))
            for name, labels, value in re.findall(r"^(\w+)(\{.*\})? (\S+)$", scrape, re.MULTILINE)]


@functools.cache
def messages():
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["protoc", "-Iproto", f"--python_out={folder}", *Path("proto/hindsight").rglob("*.proto")],
                       check=True)
        sys.path.insert(0, folder)
        module = importlib.import_module("hindsight.v1.conversation_pb2")
        sys.path.remove(folder)
        return module


def ghz_config(name):
    return json.loads((DEPLOY / "ghz" / f"{name}.json").read_text())


def ghz_data(name):
    return json.loads(Path(ghz_config(name)["data-file"]).read_text())


def simulate_request():
    return json_format.ParseDict(ghz_data("simulate"), messages().SimulateRequest())


def run_match_requests():
    return [json_format.ParseDict(item, messages().RunMatchRequest()) for item in ghz_data("run_match")]


def metric_shapes(scrape):
    """Each metric's type and label names."""
    series = samples(scrape)
    return {metric: (kind, {label for name, labels, _ in series if name in (metric, f"{metric}_count")
                            for label in labels})
            for metric, kind in re.findall(r"^# TYPE (\w+) (\w+)$", scrape, re.MULTILINE)}


def flags_in_help(command="serve"):
    """Each flag of a subcommand, with its entry in the help."""
    entries = re.split(r"^ {1,4}(?=--[a-z])", run(binary(), command, "--help").stdout, flags=re.MULTILINE)[1:]
    return {entry.split()[0]: entry for entry in entries}


def variable_of(flag):
    return "HINDSIGHT_" + flag.removeprefix("--").upper().replace("-", "_")
