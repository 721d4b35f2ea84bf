"""A rewound headshot over plain gRPC, with no SDK and so no failover.

From the repository's root, against a server that has the sample content:

    mkdir -p build/stubs
    protoc -Iproto --python_out=build/stubs --grpc_out=build/stubs \\
        --plugin=protoc-gen-grpc=/usr/bin/grpc_python_plugin proto/hindsight/v1/*.proto
    PYTHONPATH=build/stubs python3 client_sdk/examples/headshot.py 127.0.0.1:50051
"""

import sys
from collections.abc import Iterator

import grpc
from hindsight.v1 import conversation_pb2, frame_pb2, geometry_pb2, results_pb2, service_pb2_grpc, setup_pb2

SHOOTER, TARGET = 1, 2
TICK_US = 20_000
SHOT_US = 200_000
LAG_US = 110_000


def target_at(time_us: int) -> geometry_pb2.Vec3:
    """The target runs across the shooter's view at 5 m/s."""
    return geometry_pb2.Vec3(x=10, y=5e-6 * time_us)


def frame_at(now_us: int) -> frame_pb2.Frame:
    frame = frame_pb2.Frame(time_us=now_us)
    if now_us == 0:
        frame.spawns.add(actor_id=SHOOTER, archetype="dummy")
        frame.spawns.add(actor_id=TARGET, archetype="dummy")
    frame.poses.add(actor_id=SHOOTER, position=geometry_pb2.Vec3())
    frame.poses.add(actor_id=TARGET, position=target_at(now_us))
    if now_us == SHOT_US:
        # The player aims at the head on their screen, which has since moved 55 cm.
        saw_us = now_us - LAG_US
        command = frame.commands.add(id=1, actor_id=SHOOTER, client_time_us=saw_us)
        command.fire.weapon = "rifle"
        command.fire.direction.CopyFrom(target_at(saw_us))
    return frame


def requests() -> Iterator[conversation_pb2.RunMatchRequest]:
    yield conversation_pb2.RunMatchRequest(setup=setup_pb2.MatchSetup(match_id="python", ruleset_name="minimal"))
    for now_us in range(0, SHOT_US + 1, TICK_US):
        yield conversation_pb2.RunMatchRequest(frame=frame_at(now_us))


def report(result: results_pb2.FrameResult) -> bool:
    """Prints a frame's result, and says whether anybody was hurt."""
    for problem in result.problems:
        sys.exit(f"actor {problem.actor_id}: {problem.detail}")
    for verdict in result.verdicts:
        if verdict.outcome != results_pb2.OUTCOME_ACCEPTED:
            sys.exit(f"refused: {verdict.detail}")
        print(f"command {verdict.command_id} rewound {(result.time_us - verdict.rewind.used_us) // 1000} ms")
    for damage in result.damages:
        print(
            f"actor {damage.target_id} takes damage {damage.amount:g} from {damage.weapon},",
            f"health {damage.health_left:g}",
        )
    return len(result.damages) > 0


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit("usage: headshot.py HOST:PORT")
    hurt = False
    with grpc.insecure_channel(sys.argv[1]) as channel:
        try:
            for response in service_pb2_grpc.CombatServiceStub(channel).RunMatch(requests(), timeout=15):
                # Other kinds of response, present and future, can be skipped.
                if response.HasField("result"):
                    hurt |= report(response.result)
        except grpc.RpcError as error:
            sys.exit(f"{error.code().name}: {error.details()}")
    if not hurt:
        sys.exit("the shot missed")


if __name__ == "__main__":
    main()
