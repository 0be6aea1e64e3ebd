"""Facial expressions. `faces.py` draws them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Mood:
    eyes: str
    mouth: str
    brow_slope: float = 0  # Positive lifts the inner ends, as in worry. Negative lowers them, as in anger.
    brow_lift: float = 0
    marks: tuple[str, ...] = ()


GLAD = Mood("open", "smile", 1, 1)
HAPPY = Mood("open", "grin", 1, 2)
BEAMING = Mood("smiling", "grin", 1, 2)
LAUGHING = Mood("smiling", "laugh", 3, 3, ("tear",))
SINGING = Mood("smiling", "laugh", 1, 3)
SERENE = Mood("closed", "smile", 1, 1)
TALKING = Mood("open", "talk", 1, 2)
KIND = Mood("open", "smile", 4)
PLAIN = Mood("open", "flat")
FOCUSED = Mood("open", "smile", -0.5, 0)
STRIVING = Mood("open", "teeth", -1, 0, ("sweat",))
DEFIANT = Mood("open", "shout", -5, -1)
SLY = Mood("half", "smirk", -1, 1)
BORED = Mood("half", "flat", 1)
DISPLEASED = Mood("half", "frown", -4, -1)
STERN = Mood("open", "frown", -4, -1)
DECLINING = Mood("closed", "flat", -1, 2)
AMAZED = Mood("wide", "round", 1, 4)
CONCERNED = Mood("open", "frown", 5)
WORRIED = Mood("wide", "frown", 6, 1)
NERVOUS = Mood("wide", "teeth", 6, 1, ("sweat",))
EMBARRASSED = Mood("open", "wobble", 5, 1, ("blush", "sweat"))
PANICKED = Mood("wide", "shout", 6, 4, ("sweat",))
WINCING = Mood("squeezed", "teeth", 5, 0)
UNWELL = Mood("half", "wobble", 5, 0, ("blush",))
SAD = Mood("open", "frown", 6, 0, ("tear",))
CRYING = Mood("closed", "frown", 6, 0, ("streams",))
MOVED = Mood("smiling", "laugh", 6, 2, ("streams", "blush"))
