"""Lists what a user's program can depend on, a fact to a line. The C++ API is in cxx_api1_test.cc."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from google.protobuf.descriptor_pb2 import FieldDescriptorProto, FileDescriptorSet

sys.path.insert(0, "tests/deploy")
import support  # noqa: E402

C_HEADER = Path("client_sdk/include/hindsight/hindsight.h")


def short(type_name):
    return type_name.removeprefix(".hindsight.v1.")


def field_facts(name, message):
    for field in message.field:
        kind = short(field.type_name) or FieldDescriptorProto.Type.Name(field.type).removeprefix("TYPE_").lower()
        if field.label == FieldDescriptorProto.LABEL_REPEATED:
            kind = f"repeated {kind}"
        elif field.proto3_optional:
            kind = f"optional {kind}"
        elif field.HasField("oneof_index"):
            kind += f" in {message.oneof_decl[field.oneof_index].name}"
        yield f"field {name}.{field.name} = {field.number} {kind}"


def type_facts(scope, messages, enums):
    for enum in enums:
        yield from (f"enum {scope}{enum.name}.{value.name} = {value.number}" for value in enum.value)
    for message in messages:
        yield from field_facts(scope + message.name, message)
        yield from type_facts(f"{scope}{message.name}.", message.nested_type, message.enum_type)


def proto_facts(root):
    with tempfile.NamedTemporaryFile() as descriptors:
        subprocess.run(["protoc", f"-I{root}", f"-o{descriptors.name}", *root.glob("hindsight/**/*.proto")], check=True)
        files = FileDescriptorSet.FromString(descriptors.read()).file
    for file in files:
        # Generated code is included by its file's name.
        yield from (f"type {file.package}.{one.name} in {file.name}" for one in (*file.message_type, *file.enum_type))
        yield from type_facts("", file.message_type, file.enum_type)
        for service in file.service:
            for rpc in service.method:
                yield (f"rpc {file.package}.{service.name}/{rpc.name} {'stream ' * rpc.client_streaming}"
                       f"{short(rpc.input_type)} -> {'stream ' * rpc.server_streaming}{short(rpc.output_type)}")


def c_facts(header):
    code = " ".join(re.sub(r"/\*.*?\*/|^#.*?$", "", header, flags=re.DOTALL | re.MULTILINE).split())
    yield from (f"c-constant {constant}" for constant in re.findall(r"HINDSIGHT_\w+ = [^,} ]+", code))
    for body, name in re.findall(r"typedef struct \{ (.*?); \} (\w+);", code):
        members = [(kind, member) for kind, names in re.findall(r"((?:const )?\w+\*?) ([^;]+)", body)
                   for member in names.split(", ")]
        # A member's place fixes its offset, and one added at the end moves none.
        yield from (f"c-member {name}[{place}] {kind} {member}" for place, (kind, member) in enumerate(members))
    for result, name, parameters in re.findall(r"((?:const )?\w+\*?) (\(\*\w+\)|hindsight_\w+)\((.*?)\);", code):
        types = re.sub(r" \w+(?=,|$)", "", parameters)
        yield f"c-function {result} {name}({types})"


def flag_facts():
    listing = support.run(support.binary(), "--help").stdout.lower().split("subcommands:")[1]
    for command in re.findall(r"^ {1,4}([a-z-]+) ", listing, re.MULTILINE):
        yield f"command {command}"
        for flag, entry in support.flags_in_help(command).items():
            yield " ".join(("flag", command, flag, *re.findall(r"Env:(\w+)", entry)))


def metric_facts():
    with support.Server() as server:
        shapes = support.metric_shapes(server.scrape())
    return (" ".join(("metric", name, kind, *sorted(labels))) for name, (kind, labels) in shapes.items())


def facts():
    return {*proto_facts(Path("proto")), *c_facts(C_HEADER.read_text()), *flag_facts(), *metric_facts()}


if __name__ == "__main__":
    print(*sorted(facts()), sep="\n")
