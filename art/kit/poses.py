"""Where arms and legs go. The origin is between the hips; the shoulders are at y = -112 and the chin at -140."""

from dataclasses import dataclass, replace

from art.kit.shapes import Point


@dataclass(frozen=True)
class Arm:
    """x grows away from the body, so that one pose serves both sides."""

    elbow: Point
    wrist: Point
    hand: str = "flat"  # Or open, fist, point, thumb.
    bend: float = 0  # Of the wrist, in degrees.
    prop: str = ""

    def holding(self, prop: str) -> "Arm":
        """Put the prop's origin in the hand, upright."""
        return replace(self, prop=prop, hand="fist" if self.hand != "open" else "flat")


@dataclass(frozen=True)
class Reach:
    """An arm whose wrist goes to a point of the scene. The figure works out the elbow."""

    x: float
    y: float
    hand: str = "flat"
    bend: float = 0


DOWN = Arm((48, -46), (50, 16))
ON_HIP = Arm((78, -58), (42, -16), "fist")
WAVE = Arm((84, -84), (104, -146), "open")
RAISED = Arm((72, -170), (88, -232), "open")
FIST_UP = Arm((78, -160), (82, -224), "fist")
POINT = Arm((94, -92), (156, -106), "point")
POINT_UP = Arm((72, -62), (92, -122), "point", -14)
THUMB_UP = Arm((60, -52), (104, -84), "thumb", 30)
OFFER = Arm((58, -52), (116, -66), "open")
SHRUG = Arm((60, -52), (106, -92), "open", 22)
STOP = Arm((78, -70), (128, -100), "flat", -56)
CARRY = Arm((54, -48), (92, -84), "fist")
CLOSE = Arm((54, -48), (20, -72), "fist")
ON_HEART = Arm((54, -50), (12, -76))
ON_BELLY = Arm((64, -54), (22, -30))
ON_LAP = Arm((50, -50), (22, -6))
CLAP = Arm((52, -50), (14, -84), "flat", 38)
FOLDED = Arm((48, -50), (-16, -58), "fist", 16)
ON_CHIN = Arm((50, -54), (18, -116), "fist")
ON_CHEEK = Arm((52, -70), (38, -138), "flat", 4)
ON_EAR = Arm((80, -98), (48, -156), "flat", 16)
ON_HEAD = Arm((94, -140), (56, -188), "flat", 6)
SWING = Arm((66, -56), (84, 2))
PUMP_BACK = Arm((92, -84), (92, -26), "fist")


@dataclass(frozen=True)
class Legs:
    """The knee, the ankle and the foot's angle of each leg, for a figure that faces right."""

    back: tuple[Point, Point, float]
    front: tuple[Point, Point, float]
    height: float  # Of the hips above the ground.
    left_foot: int = 0  # Which foot points to the left: -1 for the back one, 1 for the front one.


STAND = Legs(((-22, 98), (-27, 190), 0), ((22, 98), (24, 190), 0), 208, left_foot=-1)
AT_EASE = Legs(((-16, 98), (-22, 190), 0), ((36, 96), (32, 190), 0), 208)
BRACED = Legs(((-36, 94), (-58, 184), 0), ((42, 92), (56, 184), 0), 202, left_foot=-1)
WALK = Legs(((-26, 96), (-80, 168), 32), ((50, 88), (72, 180), -8), 199)
RUN = Legs(((-42, 84), (-130, 100), 85), ((96, 40), (84, 134), 0), 176)
LUNGE = Legs(((-56, 80), (-128, 140), 38), ((68, 70), (54, 156), 0), 174)
DIG_IN = Legs(((26, 94), (64, 180), -30), ((64, 84), (112, 176), -35), 196)
DANCE = Legs(((-10, 98), (-14, 190), 0), ((84, 62), (48, 142), 45), 208)
SIT = Legs(((58, 18), (52, 112), 0), ((92, 10), (98, 112), 0), 130)
CROSSED = Legs(((-84, 14), (14, 36), -14), ((84, 14), (-14, 34), 14), 52, left_foot=1)
KNEES_UP = Legs(((60, -42), (104, 14), 0), ((88, -48), (142, 14), 0), 32)
LOUNGE = Legs(((84, 8), (178, 8), -62), ((86, -38), (152, 6), -8), 28)
KNEEL = Legs(((-14, 92), (-102, 94), 110), ((10, 92), (-80, 96), 110), 112)
