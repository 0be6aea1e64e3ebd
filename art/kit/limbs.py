"""Draws arms, hands and legs."""

from itertools import pairwise

from art.kit.palette import INK, WHITE, darker, lighter
from art.kit.person import Person
from art.kit.poses import Arm, Legs
from art.kit.shapes import Point, at, box, direction, disc, line, oval, polar, shape, taper

# A hand points along x from the wrist, with its thumb up.
CURLED = "M14,-6 h8 M14,-1.5 h10 M14,3 h9 M13,7 h7"
FINGERS = {
    "flat": "M14,-6 l16,-1.5 M14,-2 h19 M14,2.4 l17.5,1.2 M13,6.4 l14,2.4 M7,-6 l10,-8",
    "open": "M15,-5 l15,-6 M15,-2 l19,-1 M15,2 l17,5 M13,6 l12,9 M7,-6 l8,-11",
    "fist": CURLED + " M7,-7 l9,-3.5",
    "point": CURLED + " M14,-6.5 l22,-3 M6,-7 l7,-10",
    "thumb": CURLED + " M9,-6 l3,-15",
}


def hand(kind: str, skin: str) -> str:
    # The darker edge keeps a hand apart from a face or another hand.
    edge = darker(skin, 0.22)
    outline = line(FINGERS[kind], edge, 6.6) + oval(11, 0, 11.7, 9.9, edge)
    return outline + line(FINGERS[kind], skin, 4.8) + oval(10, 0, 12, 9, skin)


def edged(joints: list[Point], radii: list[float], colour: str) -> str:
    """Draw a limb with a darker edge, which fades out at the first joint so that the limb grows out of the body."""
    edge_radii = [radii[0] - 0.8] + [radius + 2 for radius in radii[1:]]
    parts = []
    for widths, fill in ((edge_radii, darker(colour, 0.3)), (radii, colour)):
        for (start, end), (start_radius, end_radius) in zip(pairwise(joints), pairwise(widths), strict=True):
            parts.append(taper(start, end, start_radius, end_radius, fill))
    return "".join(parts)


def arm(person: Person, shoulder: Point, pose: Arm, upright: float) -> str:
    """Draw an arm on the right of the body. `upright` is the angle that undoes the body's lean."""
    girth = person.build**0.7
    upper_arm = direction(shoulder, pose.elbow)
    forearm = direction(pose.elbow, pose.wrist)
    angle = forearm + pose.bend
    palm = hand(pose.hand, person.skin)
    if 60 < angle % 360 < 235:
        palm = at(0, 0, palm, angle=180, flip=True)
    prop = at(*polar(19, angle, pose.wrist), pose.prop, angle=upright)
    grip = at(*pose.wrist, palm, angle=angle, size=1.08) + disc(*pose.wrist, 7, person.skin)
    if person.cut in ("tee", "dress", "apron"):
        bare = edged([shoulder, pose.elbow, pose.wrist], [12 * girth, 10.5 * girth, 7], person.skin)
        sleeve = edged([shoulder, polar(40, upper_arm, shoulder)], [15 * girth, 14.5 * girth], person.top)
        return bare + sleeve + prop + grip
    sleeve = edged([shoulder, pose.elbow, pose.wrist], [15 * girth, 13 * girth, 9.5], person.top)
    cuff = at(*pose.wrist, box(-10, -10.5, 10, 21, lighter(person.top), 2), angle=forearm)
    return sleeve + cuff + prop + grip


def shoe() -> str:
    return shape("M-11,-2 L10,-2 Q14,5 26,7 Q35,9 35,16 L-12,16Z", INK) + line("M-11,16 H34", WHITE, 3.5)


def legs(person: Person, pose: Legs) -> str:
    girth = person.build**0.8
    hip_x = 16 * person.build
    parts = [oval(0, 6, 38 * person.build, 22 * girth, person.trousers)]
    for side, (knee, ankle, foot_angle) in ((1, pose.front), (-1, pose.back)):
        colour = darker(person.trousers, 0.2) if side == 1 else person.trousers
        parts += [
            at(*ankle, shoe(), angle=foot_angle, flip=side == pose.left_foot),
            taper((side * hip_x, 6), knee, 22 * girth, 17 * girth, colour),
            taper(knee, ankle, 17 * girth, 12, colour),
        ]
    return "".join(parts)
