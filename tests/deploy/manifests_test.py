"""What a schema check cannot see: that the deployment files agree with the server and with each other."""

import re
import unittest

import support
import yaml

DOCKERFILE = (support.DEPLOY / "Dockerfile").read_text()


def load(path):
    return yaml.safe_load((support.DEPLOY / path).read_text())


def settings(container):
    return {variable["name"]: variable.get("value") for variable in container["env"]}


def port_of(address):
    return int(address.rpartition(":")[2])


class ManifestsTest(unittest.TestCase):
    def setUp(self):
        self.pod = load("kubernetes/base/deployment.yaml")["spec"]["template"]["spec"]
        self.replica = self.pod["containers"][0]
        fleet = load("kubernetes/agones/fleet.yaml")
        self.sidecar = fleet["spec"]["template"]["spec"]["template"]["spec"]["initContainers"][0]

    def test_every_variable_is_one_that_the_server_reads(self):
        files = [support.DEPLOY / "compose.yaml", *support.DEPLOY.glob("kubernetes/**/*.yaml")]
        text = DOCKERFILE.rpartition("\nFROM ")[2] + "".join(file.read_text() for file in files)
        known = {support.variable_of(flag) for flag in support.flags_in_help()}
        self.assertEqual(set(re.findall(r"HINDSIGHT_[A-Z_]+", text)) - known, set())

    def test_probes_and_scrapes_go_where_the_server_listens(self):
        for container, metrics_port in ((self.replica, "metrics"), (self.sidecar, "hindsight-stats")):
            variables = settings(container)
            probed = {probe["grpc"]["port"] for key, probe in container.items() if key.endswith("Probe")}
            self.assertEqual(probed, {port_of(variables["HINDSIGHT_HEALTH_LISTEN"])})
            ports = {port["name"]: port["containerPort"] for port in container["ports"]}
            self.assertEqual(ports[metrics_port], port_of(variables["HINDSIGHT_METRICS_LISTEN"]))

    def test_nothing_kills_a_draining_replica(self):
        drain = int(settings(self.replica)["HINDSIGHT_DRAIN_TIMEOUT_SECONDS"])
        pause = int(self.replica["lifecycle"]["preStop"]["exec"]["command"][-1])
        self.assertGreater(self.pod["terminationGracePeriodSeconds"], pause + drain)
        liveness = self.replica["livenessProbe"]
        self.assertGreater(liveness["periodSeconds"] * (liveness["failureThreshold"] - 1), drain)

    def test_pods_run_as_the_user_of_the_image(self):
        user = int(re.search(r"^USER (\d+)", DOCKERFILE, re.MULTILINE)[1])
        self.assertNotEqual(user, 0)
        self.assertEqual({part["securityContext"]["runAsUser"] for part in (self.pod, self.sidecar)}, {user})

    def test_compose_mounts_what_exists_and_publishes_only_on_loopback(self):
        for service in load("compose.yaml")["services"].values():
            for port in service.get("ports", []):
                self.assertTrue(port.startswith("127.0.0.1:"), port)
            for source in (volume.partition(":")[0] for volume in service.get("volumes", [])):
                self.assertTrue(not source.startswith(".") or (support.DEPLOY / source).is_dir(), source)


if __name__ == "__main__":
    support.main()
