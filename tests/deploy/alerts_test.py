"""The Prometheus rules pass their own cases, and no alert lacks a case or a runbook entry."""

import re
import unittest

import support
import yaml

FOLDER = support.DEPLOY / "prometheus"
CASE_FILES = sorted(FOLDER.glob("*_test.yml"))


def alerts():
    groups = yaml.safe_load((FOLDER / "alerts.yml").read_text())["groups"]
    return {rule["alert"]: rule for group in groups for rule in group["rules"]}


class AlertsTest(unittest.TestCase):
    def test_configuration_is_valid(self):
        result = support.run("promtool", "check", "config", "--lint-fatal", FOLDER / "prometheus.yml")
        self.assertEqual(result.returncode, 0, result.stdout)

    def test_cases_pass(self):
        result = support.run("promtool", "test", "rules", *CASE_FILES)
        self.assertEqual(result.returncode, 0, result.stdout)

    def test_every_alert_has_a_case_that_fires_it(self):
        fired = {check["alertname"] for file in CASE_FILES for case in yaml.safe_load(file.read_text())["tests"]
                 for check in case["alert_rule_test"] if check["exp_alerts"]}
        self.assertEqual(fired, set(alerts()))

    def test_every_alert_links_to_its_runbook_entry(self):
        entries = re.findall(r"^### (Hindsight[A-Z]\w+)$", support.OPERATIONS.read_text(), re.MULTILINE)
        self.assertCountEqual(entries, alerts())
        for name, alert in alerts().items():
            self.assertEqual(alert["annotations"]["runbook_url"], f"{support.OPERATIONS}#{name.lower()}")
            self.assertIn(alert["labels"]["severity"], ("warning", "critical"))


if __name__ == "__main__":
    support.main()
