"""Puts a person, a pose and a mood together."""

import math

from art.kit import limbs
from art.kit.clothes import skirt, torso
from art.kit.faces import head
from art.kit.hair import hair_behind
from art.kit.moods import Mood
from art.kit.palette import INK
from art.kit.person import Person
from art.kit.poses import DOWN, STAND, Arm, Legs, Reach
from art.kit.shapes import Point, at, direction, faint, oval, polar

GROUND = 556
ARM_BONE = 66


def bent_towards(shoulder: Point, wrist: Point, reach: Reach) -> Arm:
    """Find the elbow between two bones of equal length. Of the two solutions, take the one that hangs low and wide."""
    spread = math.degrees(math.acos(min(1, math.dist(shoulder, wrist) / (2 * ARM_BONE))))
    bone = max(ARM_BONE, math.dist(shoulder, wrist) / 2)
    elbows = [polar(bone, direction(shoulder, wrist) + side * spread, shoulder) for side in (-1, 1)]
    elbow = max(elbows, key=lambda point: point[1] + 0.4 * point[0])
    return Arm(elbow, wrist, reach.hand, reach.bend)


def figure(
    person: Person,
    mood: Mood,
    x: float,
    y: float | None = None,
    *,
    size: float = 1,
    arms: tuple[Arm | Reach | None, Arm | Reach | None] = (DOWN, DOWN),
    legs: Legs | None = STAND,
    flip: bool = False,
    lean: float = 0,
    tilt: float = 0,
    turn: float = 0.7,
    gaze: Point = (0.6, 0),
    hat: str = "",
    under_arms: str = "",
) -> str:
    """Draw a person who faces right, or left with `flip`. At size 1 they stand 440 high.

    (x, y) is the point between the hips. Without y, the person is on the ground and casts a shadow.
    `arms` are the back arm and the front arm; None is out of sight.
    `lean` and `tilt` tip the body and the head forwards.
    `hat` is drawn around the centre of the head. `under_arms` is a part of the scene, such as a table,
    that covers the body and that the arms cover.
    """
    shadow = ""
    if y is None:
        assert legs is not None
        y = GROUND - legs.height * size
        shadow = faint(0.13, oval(x, GROUND, 92 * size, 11 * size, INK))
    facing = -1 if flip else 1
    shoulder = (41 * person.build - 9, -111)

    def draw_arm(pose: Arm | Reach | None, side: int) -> str:
        if pose is None:
            return ""
        if isinstance(pose, Reach):
            offset = ((pose.x - x) * facing / size, (pose.y - y) / size)
            wrist = polar(math.hypot(*offset), direction((0, 0), offset) - lean)
            pose = bent_towards(shoulder, (wrist[0] * side, wrist[1]), pose)
        return at(0, 0, limbs.arm(person, shoulder, pose, -lean * side), flip=side == -1)

    def on_neck(*parts: str) -> str:
        return at(1, -148, at(0, -31 * person.head_size, *parts, size=person.head_size), angle=tilt)

    def in_scene(*parts: str, angle: float = lean) -> str:
        return at(x, y, at(0, 0, *parts, angle=angle), size=size, flip=flip)

    lower_body = limbs.legs(person, legs) if legs else ""
    if legs and legs.height > 190 and person.cut == "dress":
        lower_body += skirt(person, legs)
    return "".join(
        [
            shadow,
            in_scene(on_neck(hair_behind(person))),
            in_scene(lower_body, angle=0),
            in_scene(torso(person), on_neck(head(person, mood, turn, gaze), hat)),
            under_arms,
            in_scene(draw_arm(arms[1], 1), draw_arm(arms[0], -1)),
        ]
    )
