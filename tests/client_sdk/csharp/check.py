"""The C# binding under Mono and .NET, with both libraries. `./dev csharp` runs this."""

import concurrent.futures
import itertools
import json
import re
import shutil
import sys
import tempfile
import unittest
from pathlib import Path

import grpc
import yaml
from google.protobuf import json_format

sys.path.insert(0, "tests/deploy")
import support  # noqa: E402

HERE = Path("tests/client_sdk/csharp")
BINDING = Path("client_sdk/csharp/Hindsight")
# C# has the fields of these in the struct of the message that holds them.
FLATTENED = {"cosmetics", "rewind", "query", "sphere", "capsule", "box"}


def output_of(*command):
    done = support.run(*command, LD_LIBRARY_PATH=str(Path("build/lib").resolve()))
    assert done.returncode == 0, f"{command} failed:\n{done.stdout}"
    return done.stdout


def fill(message, numbers, choice=0):
    """Gives every field a value of its own. Lists have three items, which between them take each side of a oneof."""
    for field in message.DESCRIPTOR.fields:
        rivals = field.containing_oneof.fields if field.containing_oneof else [field]
        if rivals[choice % len(rivals)] is not field:
            continue
        value = getattr(message, field.name)
        is_list = field.label == field.LABEL_REPEATED
        for index in range(3 if is_list else 1):
            if field.message_type:
                fill(value.add() if is_list else value, numbers, index if is_list else choice)
                continue
            number = next(numbers)
            given = {field.TYPE_STRING: f"t{number}", field.TYPE_BOOL: choice != 1}.get(field.type, number)
            value.append(given) if is_list else setattr(message, field.name, given)


def differences(message, struct, path):
    for field in message.DESCRIPTOR.fields:
        value = getattr(message, field.name)
        if field.containing_oneof and not message.HasField(field.name):
            continue
        if field.name in FLATTENED:
            yield from differences(value, struct, path)
            continue
        theirs = struct[field.name.title().replace("_", "")]
        if field.name == "saved":
            value, theirs = value.SerializeToString(), bytes(theirs)
        is_list = field.label == field.LABEL_REPEATED
        for ours, item in zip(value, theirs, strict=True) if is_list else [(value, theirs)]:
            if hasattr(ours, "DESCRIPTOR"):
                yield from differences(ours, item, f"{path}.{field.name}")
            elif ours != item:
                yield f"{path}.{field.name} is {item}, not {ours}"


class BindingTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        sources = [*shutil.copytree(BINDING, folder / "Hindsight").glob("*.cs"),
                   *shutil.copytree(HERE, folder / "Tests").glob("*.cs")]
        cls.programs = {}
        for is_embedded in (False, True):
            built = folder / str(is_embedded)
            # With no source of packages: it must need none.
            output_of("dotnet", "build", folder / "Tests", "--source", folder, "--output", built, "-c", "Release",
                      "--disable-build-servers", "--no-incremental", "-warnaserror", "-p:EnableNETAnalyzers=true",
                      f"-p:HindsightEmbedded={is_embedded}")
            output_of("mcs", "-warnaserror", *(["-d:HINDSIGHT_EMBEDDED"] if is_embedded else []), *sources,
                      f"-out:{built / 'Mono.exe'}")
            cls.programs[is_embedded] = [("dotnet", built / "Tests.dll"), ("mono", built / "Mono.exe")]

    def test_it_declares_every_function_and_uses_each(self):
        declared = set(re.findall(r"\b(hindsight_\w+)\(", Path("client_sdk/include/hindsight/hindsight.h").read_text()))
        uses = "".join(file.read_text() for file in BINDING.glob("*.cs"))
        self.assertEqual(set(re.findall(r"extern \w+ (\w+)\(", uses)), declared)
        self.assertEqual({name for name in declared if len(re.findall(rf"\b{name}\b", uses)) < 2}, set())

    def test_its_enums_have_every_value(self):
        types = support.messages().DESCRIPTOR.pool
        enums = dict(re.findall(r"enum (\w+) \{(.*?)\}", (BINDING / "Enums.cs").read_text(), re.S))
        for name, proto in {"Outcome": "Outcome", "Cause": "Cause", "RewindLimit": "Rewind.Limit",
                            "ProblemKind": "Problem.Kind", "WarningKind": "Warning.Kind",
                            "FlightKind": "CosmeticBatch.Flight.Kind",
                            "ActionPhase": "CosmeticBatch.ActionCue.Phase"}.items():
            values = types.FindEnumTypeByName(f"hindsight.v1.{proto}").values
            self.assertEqual(set(re.findall(r"\w+ = \d+", enums[name])),
                             {f"{''.join(value.name.title().split('_')[1:])} = {value.number}" for value in values})

    def test_real_matches(self):
        with support.Server() as server:
            options = json.dumps({"addresses": [server.address], "content_folder": "deploy/content"})
            for is_embedded, programs in self.programs.items():
                before = server.total("hindsight_frames_total")
                for program in programs:
                    with self.subTest(program=program):
                        self.assertEqual(output_of(*program, "misuse", options), "passed\n")
                if not is_embedded:
                    self.assertGreater(server.total("hindsight_frames_total"), before)

    def test_every_field_goes_out_and_comes_back(self):
        answer = support.messages().RunMatchResponse()
        fill(answer.result, itertools.count(1))
        answer.result.frame_index = 0
        expected = support.messages().RunMatchRequest().frame
        json_format.ParseDict(yaml.safe_load((HERE / "every_field.yaml").read_text()), expected)
        expected.poses[0].hidden.hitboxes.append("x" * 1000)
        frames = []

        def run_match(requests, _context):
            for request in map(support.messages().RunMatchRequest.FromString, requests):
                if request.HasField("frame"):
                    frames.append(request.frame)
                yield (answer if request.HasField("frame") else type(answer)(ready={})).SerializeToString()

        handlers = {"RunMatch": grpc.stream_stream_rpc_method_handler(run_match)}
        service = grpc.server(concurrent.futures.ThreadPoolExecutor(2),
                              [grpc.method_handlers_generic_handler(support.SERVICE, handlers)])
        address = f"127.0.0.1:{service.add_insecure_port('127.0.0.1:0')}"
        service.start()
        self.addCleanup(service.stop, 0)
        for program in self.programs[False]:
            with self.subTest(program=program):
                struct = json.loads(output_of(*program, "every-field", address))
                self.assertEqual(frames.pop(), expected)
                self.assertEqual(list(differences(answer.result, struct, "result")), [])


if __name__ == "__main__":
    support.main()
