"""The sample character's clips, each as a function from its phase (0 to 1) to a pose.

No clip rotates the pelvis, so an upper-body layer faces the same way whatever the legs are playing.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from sample_skeleton import ANKLE_HEIGHT, HIP_HALF_WIDTH, SIDES, UP, Pose, Vec, about, pitch_yaw

STANDING_HIP_HEIGHT = 0.915
SWING_SECONDS = 0.8
# Seconds, and the right arm's degrees to the left: it draws back, cuts across and recovers.
SWING_ARM = [(0, 0), (0.15, -75), (0.45, 75), (0.75, 0), (SWING_SECONDS, 0)]


@dataclass(frozen=True)
class Clip:
    seconds: float
    pose_at: Callable[[float], Pose]
    # Times that need a key, because the motion turns sharply there.
    corners: tuple[float, ...] = ()


def wave(cycles: float) -> float:
    return math.sin(math.tau * cycles)


def place_foot(pose: Pose, side: str, ankle: Vec, yaw: float, toe_down: float = 0) -> None:
    pose.reach(f"foot_{side}", ankle, pitch_yaw(180, yaw), bend_sign=1)
    pose.point(f"foot_{side}", pitch_yaw(90 + toe_down, yaw))


def standing() -> Pose:
    pose = Pose(STANDING_HIP_HEIGHT)
    for side, sign in SIDES.items():
        place_foot(pose, side, Vec(0, 0.13 * sign, ANKLE_HEIGHT), yaw=8 * sign)
    return pose


def idle(phase: float) -> Pose:
    pose = standing()
    pose.bend("chest", 1.5 * wave(phase))
    pose.bend("head", -1.5 * wave(phase))
    for side in SIDES:
        pose.bend(f"upperarm_{side}", 3 + 2 * wave(phase))
        pose.bend(f"forearm_{side}", -15)
    return pose


@dataclass(frozen=True)
class Gait:
    """The left foot is under the hips at a phase of 0, and the right at 0.5."""

    seconds: float
    speed: float
    # The share of the cycle that each foot is on the ground for.
    stance: float
    hip_height: float
    # How much higher the hips are over a planted foot. A runner's are lower.
    hip_bob: float
    foot_lift: float
    lean: float
    arm_swing: float
    elbow_bend: float
    direction: float = 0
    # The legs turn part of the way to the direction, which lets the feet pass each other.
    leg_yaw: float = 0

    def foot(self, phase: float) -> tuple[float, float]:
        """How far along the direction a foot is, and how high from 0 to 1. Planted, it keeps pace with the ground."""
        stride = self.speed * self.seconds
        since_landing = (phase + self.stance / 2) % 1
        if since_landing < self.stance:
            return stride * (self.stance / 2 - since_landing), 0
        flight = (since_landing - self.stance) / (1 - self.stance)
        follow_through = 0.04 * stride * wave(flight)
        return -stride * self.stance / 2 * math.cos(math.pi * flight) - follow_through, math.sin(math.pi * flight)

    def pose_at(self, phase: float) -> Pose:
        pose = Pose(self.hip_height + self.hip_bob * wave(2 * phase + 0.25))
        # Each arm swings against its own leg.
        arm_swing = self.arm_swing * wave(phase) * math.cos(math.radians(self.direction - self.leg_yaw))
        pose.bend("spine", self.lean)
        pose.bend("chest", 0, -arm_swing / 4)
        pose.point("head", pitch_yaw(0))
        for side, sign in SIDES.items():
            along, lift = self.foot(phase if side == "l" else phase + 0.5)
            lane = about(UP, self.leg_yaw).rotate(Vec(0, HIP_HALF_WIDTH * sign, ANKLE_HEIGHT))
            step = about(UP, self.direction).rotate(Vec(along, 0, self.foot_lift * lift))
            place_foot(pose, side, lane + step, self.leg_yaw, toe_down=150 * self.foot_lift * lift)
            pose.bend(f"upperarm_{side}", -arm_swing * sign)
            pose.bend(f"forearm_{side}", -self.elbow_bend)
        return pose


WALK = Gait(seconds=1, speed=1.5, stance=0.5, hip_height=0.86, hip_bob=0.035, foot_lift=0.1, lean=3, arm_swing=22,
            elbow_bend=20)
GAITS = {
    "walk": WALK,
    "walk_left": replace(WALK, direction=90, leg_yaw=45, hip_height=0.845),
    "walk_right": replace(WALK, direction=-90, leg_yaw=-45, hip_height=0.845),
    "walk_back": replace(WALK, direction=180),
    "walk_forward_left": replace(WALK, direction=45, leg_yaw=25, hip_height=0.85),
    "walk_forward_right": replace(WALK, direction=-45, leg_yaw=-25, hip_height=0.85),
    "walk_back_left": replace(WALK, direction=135, leg_yaw=-25, hip_height=0.85),
    "walk_back_right": replace(WALK, direction=-135, leg_yaw=25, hip_height=0.85),
    "run": Gait(seconds=0.7, speed=5, stance=0.2, hip_height=0.845, hip_bob=-0.025, foot_lift=0.32, lean=10,
                arm_swing=40, elbow_bend=80),
    "sprint": Gait(seconds=0.55, speed=8, stance=0.17, hip_height=0.83, hip_bob=-0.025, foot_lift=0.42, lean=20,
                   arm_swing=55, elbow_bend=90),
}


def aim(phase: float) -> Pose:
    pose = standing()
    pose.bend("spine", 3 + 0.5 * wave(phase))
    pose.bend("chest", 0, -25)
    pose.point("head", pitch_yaw(0))
    sway = Vec(0, 0.006 * wave(phase), 0.004 * wave(2 * phase))
    # The left hand is under the barrel, and the right on the grip.
    for side, wrist in (("l", Vec(0.52, -0.06, 1.4)), ("r", Vec(0.28, -0.1, 1.38))):
        elbow_out = about(UP, 30 * SIDES[side])
        pose.reach(f"hand_{side}", wrist + sway, pitch_yaw(90) * elbow_out, bend_sign=-1)
        pose.point(f"hand_{side}", pitch_yaw(90))
    return pose


def swing(phase: float) -> Pose:
    seconds = phase * SWING_SECONDS
    spans = zip(SWING_ARM, SWING_ARM[1:], strict=False)
    (start, start_yaw), (end, end_yaw) = next(span for span in spans if seconds <= span[1][0])
    yaw = start_yaw + (end_yaw - start_yaw) * (seconds - start) / (end - start)
    pose = standing()
    pose.bend("chest", 0, 0.4 * yaw)
    pose.point("head", pitch_yaw(0))
    pose.point("upperarm_r", pitch_yaw(95, yaw))
    pose.bend("forearm_l", -40)
    return pose


def flinch(phase: float) -> Pose:
    # It peaks at 1, a third of the way through.
    jolt = 6.75 * phase * (1 - phase) ** 2
    pose = Pose()
    pose.bend("spine", -6 * jolt)
    pose.bend("chest", -8 * jolt, 6 * jolt)
    pose.bend("head", -12 * jolt)
    for side in SIDES:
        pose.bend(f"forearm_{side}", -20 * jolt)
    return pose


CLIPS = {
    "idle": Clip(2, idle),
    **{name: Clip(gait.seconds, gait.pose_at) for name, gait in GAITS.items()},
    "aim": Clip(2, aim),
    "swing": Clip(SWING_SECONDS, swing, corners=tuple(seconds for seconds, _ in SWING_ARM[1:-1])),
    "flinch": Clip(0.3, flinch),
}
