"""A person in a wheelchair."""

from art.kit.figure import GROUND, figure
from art.kit.moods import Mood
from art.kit.palette import GREY, INK, SLATE, WHITE
from art.kit.person import Person
from art.kit.poses import Arm, Legs, Reach
from art.kit.shapes import Point, at, disc, faint, line, oval, ring
from art.kit.symbols import rays


def in_wheelchair(
    person: Person, mood: Mood, x: float, *, size: float, gaze: Point, arms: tuple[Arm | Reach, Arm | Reach]
) -> str:
    """Draw them on the ground, facing right."""
    frame = line("M-76,-216 H-56 L-48,-112 H72 L84,-24 H136 M78,-60 L66,-18", SLATE, 9) + disc(66, -13, 13, INK)
    wheel = (
        rays(0, 66, GREY, range(0, 360, 30), 2.5)
        + ring(0, 0, 68, INK, 10)
        + ring(0, 0, 55, WHITE, 4)
        + disc(0, 0, 9, SLATE)
    )
    legs = Legs(((72, 12), (84, 98), 0), ((90, 4), (104, 96), 0), 144)
    return "".join(
        [
            faint(0.13, oval(x + 20, GROUND, 120 * size, 11 * size, INK)),
            at(x, GROUND, frame, size=size),
            figure(person, mood, x, GROUND - legs.height * size, size=size, legs=legs, gaze=gaze, arms=arms),
            at(x, GROUND, at(-16, -72, wheel), size=size),
        ]
    )
