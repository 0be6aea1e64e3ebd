"""Heads and their features. The centre of the head is the origin."""

from art.kit.hair import hair_in_front, headscarf
from art.kit.moods import Mood
from art.kit.palette import GOLD, INK, RED, WHITE, darker, mix
from art.kit.person import Person
from art.kit.shapes import Point, at, box, clipped, disc, faint, line, oval, ring, shape

OUTLINE = "M-33,-8 C-33,-48 33,-48 33,-8 C34,22 22,40 2,40 C-18,40 -33,22 -33,-8Z"
BEARD = "M-33,-2 C-37,34 -16,50 3,50 C22,50 37,32 33,-2 C30,16 27,35 4,35 C-20,35 -27,18 -30,-2Z"
LIPS = "#481626"
TEAR = "#8fd3f4"
EYE_SPACING = 13


def open_mouth(outline: str, teeth_end: float, tongue_y: float) -> str:
    inside = shape(outline, LIPS)
    return inside + clipped(inside, box(-14, 10, 28, teeth_end - 10, WHITE, 0), oval(0, tongue_y, 8, 5, "#ea7079"))


MOUTHS = {
    "smile": line("M-9,21 Q0,29 9,21", LIPS, 2.8),
    "smirk": line("M-7,24 Q4,27 11,19", LIPS, 2.8),
    "flat": line("M-6,24 L6,24", LIPS, 2.8),
    "frown": line("M-7,26 Q0,20 7,26", LIPS, 2.8),
    "wobble": line("M-9,25 q3,-4 6,-1 t6,0 t6,1", LIPS, 2.6),
    "round": oval(0, 25, 4.5, 6, LIPS),
    "teeth": line("M-8,21 Q0,19 8,21 Q12,25 9,28 Q0,26 -9,28 Q-12,25 -8,21Z", LIPS, 1.6, WHITE),
    "grin": open_mouth("M-12,18 Q0,21 12,18 C10,35 -10,35 -12,18Z", 23.5, 32),
    "talk": open_mouth("M-8,19 Q0,21 8,19 C8,34 -8,34 -8,19Z", 22.5, 31),
    "laugh": open_mouth("M-13,16 Q0,19 13,16 C13,41 -13,41 -13,16Z", 21.5, 34),
    "shout": open_mouth("M-10,31 C-12,13 12,13 10,31 Q0,37 -10,31Z", 21, 34),
}
MARKS = {
    "blush": faint(0.5, oval(-19, 13, 9, 6, RED), oval(18, 13, 7, 6, RED)),
    "sweat": line("M-27,-22 q-8,12 0,13 q8,-1 0,-13Z", WHITE, 1.2, TEAR),
    "tear": shape("M-19,5 q-8,13 0,14 q8,-1 0,-14Z", TEAR),
    "streams": line("M-16,6 q-3,10 -2,20 M16,6 q3,9 1,18", TEAR, 4.5),
}
SHUT_EYES = {"closed": "M-6,0 Q0,6 6,0", "smiling": "M-6,2 Q0,-6 6,2", "squeezed": "M5,-4 L-5,1 L6,3"}


def eye(kind: str, gaze: Point, skin: str) -> str:
    if kind in SHUT_EYES:
        return line(SHUT_EYES[kind], INK, 2.8)
    height = 7.2 if kind == "wide" else 5.6
    white = oval(0, 0, 6.4, height, WHITE)
    pupil = disc(gaze[0] * 2.6, gaze[1] * 2.4, 3.4 if kind == "wide" else 4.2, INK)
    if kind == "half":
        return white + clipped(white, pupil) + box(-7, -7, 14, 6, skin, 0) + line("M-6.4,-1 H6.4", INK, 2)
    return white + clipped(white, pupil) + line(f"M-6.4,0 A6.4,{height} 0 0 1 6.4,0", INK, 1.6)


def features(person: Person, mood: Mood, gaze: Point) -> list[str]:
    brow_y = -12 - mood.brow_lift
    inner_y = brow_y - mood.brow_slope * 0.7
    outer_y = brow_y + mood.brow_slope * 0.5 + 1
    brow = line(f"M7,{inner_y} Q13,{brow_y - 2} 19,{outer_y}", mix(person.hair, INK, 0.8), 2.8)
    return [
        faint(0.16, disc(-20, 13, 6.5, RED), disc(19, 13, 5.5, RED)),
        at(-EYE_SPACING, 0, eye(mood.eyes, gaze, person.skin), flip=mood.eyes == "squeezed"),
        at(EYE_SPACING, 0, eye(mood.eyes, gaze, person.skin)),
        brow,
        at(0, 0, brow, flip=True),
        line("M2,4 Q9,13 0,14", darker(person.skin, 0.5), 2.1),
        MOUTHS[mood.mouth],
    ]


def head(person: Person, mood: Mood, turn: float, gaze: Point) -> str:
    """Draw a head that is turned to the right by `turn`, from -1 to 1."""
    shift = turn * 7
    parts = []
    if person.hair_style == "headscarf":
        parts.append(headscarf(person.hair))
    elif person.hair_style != "bob":
        for x in (-34, 34 - abs(shift) * 0.7):
            parts.append(oval(x, 5, 6, 8, darker(person.skin, 0.07)))
            if person.earrings:
                parts.append(ring(x, 18, 5.5, GOLD, 2.6))
    parts.append(shape(OUTLINE, person.skin))
    if person.beard:
        parts.append(shape(BEARD, person.hair))
    parts += [hair_in_front(person), at(shift, 0, *features(person, mood, gaze))]
    if person.older and not person.beard:
        parts.append(at(shift, 0, line("M-11,13 q-6,4 -6,11 M12,13 q5,4 5,10", darker(person.skin, 0.2), 1.4)))
    if person.glasses:
        lenses = ring(-13.5, 1, 11, INK, 2) + ring(13.5, 1, 11, INK, 2)
        parts.append(at(shift, 0, lenses, line(f"M-2,0 H2 M-25,-1 H{-33 - shift}", INK, 2)))
    parts += [at(shift, 0, MARKS[mark]) for mark in mood.marks]
    return "".join(parts)
