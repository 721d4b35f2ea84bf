"""The dashboards import anywhere, and a real Prometheus has data for every panel and recording rule."""

import itertools
import json
import math
import re
import tempfile
import time
import unittest
import urllib.parse
from pathlib import Path

import grpc
import support
import yaml

GRAFANA = support.DEPLOY / "grafana"
PROMETHEUS = support.DEPLOY / "prometheus"
DASHBOARDS = {file.name: json.loads(file.read_text()) for file in sorted(GRAFANA.glob("dashboards/*.json"))}
# As Grafana fills them in.
VARIABLES = {"$job": "hindsight", "$instance": ".+", "$ruleset": ".+", "$__rate_interval": "1m", "$__range": "30m"}


def panels():
    return [panel for dashboard in DASHBOARDS.values() for panel in dashboard["panels"] if panel["type"] != "row"]


def panel_queries():
    return [target["expr"] for panel in panels() for target in panel["targets"]]


def rules(file):
    return [rule for group in yaml.safe_load((PROMETHEUS / file).read_text())["groups"] for rule in group["rules"]]


def filled_in(query):
    return re.sub(r"\$\w+", lambda variable: VARIABLES[variable[0]], query)


class ConventionsTest(unittest.TestCase):
    def test_dashboards_can_be_provisioned_or_imported_as_they_are(self):
        self.assertEqual([board["uid"] for board in DASHBOARDS.values()], ["hindsight-combat", "hindsight-service"])
        for dashboard in DASHBOARDS.values():
            self.assertFalse({"__inputs", "id"} & set(dashboard))
            variables = [variable["name"] for variable in dashboard["templating"]["list"]]
            self.assertEqual(variables[:3], ["datasource", "job", "instance"])
            self.assertLessEqual(set(re.findall(r"\$\{?([a-z]\w*)", json.dumps(dashboard))), set(variables))

    def test_panels_explain_themselves_and_follow_the_data_source(self):
        for panel in panels():
            with self.subTest(panel["title"]):
                self.assertTrue(panel["description"])
                self.assertTrue(panel["fieldConfig"]["defaults"]["unit"])
                for part in (panel, *panel["targets"]):
                    self.assertEqual(part["datasource"]["uid"], "${datasource}")

    def test_queries_follow_the_variables(self):
        for query in panel_queries():
            with self.subTest(query):
                for selector in re.findall(r"\b(?:up|(?:hindsight|grpc_server|process)_\w+)\b(\{.*?\})?", query):
                    self.assertIn('job=~"$job", instance=~"$instance"', selector)
                for function, window in re.findall(r"(\w+)\(\w+\{[^}]*\}\[(.*?)\]", query):
                    self.assertEqual(window, "$__rate_interval" if function == "rate" else "$__range")

    def test_panels_have_their_own_id_and_place(self):
        for dashboard in DASHBOARDS.values():
            ids = [panel["id"] for panel in dashboard["panels"]]
            self.assertCountEqual(ids, set(ids))
            cells = [cell for box in (panel["gridPos"] for panel in dashboard["panels"]) for cell in
                     itertools.product(range(box["x"], box["x"] + box["w"]), range(box["y"], box["y"] + box["h"]))]
            self.assertEqual(len(cells), len(set(cells)))
            self.assertLess(max(x for x, _ in cells), 24)

    def test_data_source_knows_the_scrape_interval(self):
        source = yaml.safe_load((GRAFANA / "provisioning/datasources/prometheus.yaml").read_text())["datasources"][0]
        config = yaml.safe_load((PROMETHEUS / "prometheus.yml").read_text())
        self.assertEqual(source["jsonData"]["timeInterval"], config["global"]["scrape_interval"])


class LiveTest(unittest.TestCase):
    def setUp(self):
        self.server = self.enterContext(support.Server("--max-simulate-frames", "100"))

    def start_prometheus(self):
        """With the shipped configuration, but hurried."""
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        config = yaml.safe_load((PROMETHEUS / "prometheus.yml").read_text())
        config["global"] = {"scrape_interval": "1s", "evaluation_interval": "1s"}
        config["rule_files"] = [str((PROMETHEUS / file).resolve()) for file in config["rule_files"]]
        (folder / "prometheus.yml").write_text(yaml.safe_dump(config))
        (folder / "targets.yml").write_text(yaml.safe_dump([{"targets": [self.server.metrics_address]}]))
        prometheus = self.enterContext(support.Process(
            "prometheus", f"--config.file={folder}/prometheus.yml", f"--storage.tsdb.path={folder}/data",
            "--web.listen-address=127.0.0.1:0"))
        prometheus.wait_for("Server is ready")
        self.api = "http://" + prometheus.wait_for(r'msg="Listening on" address=(\S+)\s')[1] + "/api/v1"

    def ask(self, path, **parameters):
        return json.loads(support.get(f"{self.api}/{path}?{urllib.parse.urlencode(parameters)}"))["data"]

    def has_data(self, query):
        return any(math.isfinite(float(series["value"][1])) for series in self.ask("query", query=query)["result"])

    def misbehave(self):
        """Some panels show only what has happened: a refused command, a failed call, a limit."""
        request = support.simulate_request()
        request.frames[-1].commands.add(actor_id=1).fire.weapon = "banana"
        self.server.simulate(request)
        request.frames.extend(request.frames[-1:] * 100)
        with self.assertRaises(grpc.RpcError):
            self.server.simulate(request)

    def test_every_panel_variable_and_recording_rule_has_data(self):
        self.start_prometheus()
        load = self.enterContext(support.Process(
            support.binary(), "load", "--address", self.server.address, "--rules", "shooter", "--level", "arena",
            "--matches", "2", "--bots", "6", "--tick-rate", "32", "--seconds", "600"))
        empty = [filled_in(query) for query in panel_queries()] + [rule["record"] for rule in rules("rules.yml")]
        deadline = time.monotonic() + support.PATIENCE_SECONDS
        while empty and time.monotonic() < deadline and load.process.poll() is None:
            self.misbehave()
            time.sleep(1)
            empty = [query for query in empty if not self.has_data(query)]
        self.assertIsNone(load.process.poll(), "the load stopped")
        self.assertEqual(empty, [])

        for dashboard in DASHBOARDS.values():
            for variable in dashboard["templating"]["list"][1:]:
                selector, label = re.fullmatch(r"label_values\((.*), (\w+)\)", filled_in(variable["query"])).groups()
                self.assertTrue(self.ask(f"label/{label}/values", **{"match[]": selector}), variable["name"])
        for group in self.ask("rules")["groups"]:
            self.assertEqual([rule for rule in group["rules"] if rule["health"] == "err"], [])

    def test_queries_name_only_metrics_and_label_values_that_exist(self):
        """A misspelt one is no error to Prometheus: the alert just never fires."""
        series = support.samples(self.server.scrape())
        queries = panel_queries() + [rule["expr"] for rule in rules("rules.yml") + rules("alerts.yml")]
        selectors = re.findall(r"(?<![\w:])((?:hindsight|grpc_server|process)_\w+)(\{[^}]*\})?", " ".join(queries))
        for metric, matchers in set(selectors):
            found = [labels for name, labels, _ in series if name == metric]
            self.assertTrue(found, metric)
            for label, operator, values in re.findall(r'(\w+)([=!]~?=?)"([^"$]+)"', matchers):
                for value in values.split("|") if "~" in operator else [re.escape(values)]:
                    self.assertTrue(any(re.fullmatch(value, labels[label]) for labels in found), (metric, label, value))


if __name__ == "__main__":
    support.main()
