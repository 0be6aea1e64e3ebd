"""Hair styles, around a head whose centre is the origin and which is 66 wide and 78 high."""

from art.kit.palette import CORAL, darker, lighter
from art.kit.person import Person
from art.kit.shapes import disc, line, oval, polar, shape

PARTED = "M-35,4 C-46,-56 46,-58 35,2 C32,-12 20,-18 12,-29 C2,-18 -20,-18 -28,-8 L-30,4Z"
CROPPED = "M-34,-2 C-44,-60 44,-60 34,-4 L29,-20 Q26,-28 16,-28 L-14,-28 Q-25,-28 -27,-16 L-29,-2Z"
FRINGES = {
    "afro": "M-35,0 C-44,-56 44,-56 35,0 C30,-36 -28,-38 -31,0Z",
    "bald": "M-35,4 Q-41,-18 -29,-27 Q-25,-12 -29,4Z M34,0 Q39,-18 29,-27 Q29,-12 32,0Z",
    "bob": "M-37,14 C-48,-60 48,-60 37,14 L30,-20 Q2,-26 -26,-19Z",
    "crop": CROPPED,
    "curls": CROPPED,
    "quiff": "M-34,0 C-44,-30 -30,-46 -10,-48 C8,-56 30,-56 38,-46 Q40,-36 33,-30 Q37,-18 33,-4 L28,-25"
    " Q4,-22 -20,-29 Q-28,-18 -29,0Z",
    "short": "M-34,0 C-46,-34 -26,-50 -2,-49 C24,-54 44,-34 34,-2 L28,-24 C12,-18 -8,-22 -18,-27 Q-27,-18 -29,0Z",
}


def hair_behind(person: Person) -> str:
    """Draw the hair that falls behind the neck and shoulders."""
    colour = person.hair
    match person.hair_style:
        case "afro":
            puffs = [disc(*polar(38, angle, (-2, -18)), 16, colour) for angle in range(0, 360, 30)]
            return "".join(puffs) + disc(-2, -18, 40, colour)
        case "bob":
            return shape("M-42,34 C-56,-74 56,-74 42,34 Q0,46 -42,34Z", colour)
        case "long":
            return shape(
                "M-40,-14 C-40,-60 40,-60 40,-14 C40,14 58,34 46,66 Q0,84 -50,66 C-62,34 -40,14 -40,-14", colour
            )
        case "bun":
            return disc(-10, -52, 18, colour) + oval(0, -10, 38, 34, colour)
        case "ponytail":
            tail = shape("M-22,-38 C-62,-62 -66,-14 -58,8 Q-54,28 -64,42 C-30,36 -36,-4 -30,-20Z", darker(colour, 0.1))
            return tail + disc(-31, -33, 7, CORAL)
        case "braid":
            plaits = [oval(-34 - 3.5 * step, 12 + 15 * step, 11 - step * 0.7, 11, colour) for step in range(6)]
            return "".join(plaits) + oval(0, -6, 39, 36, colour)
    return ""


def headscarf(colour: str) -> str:
    """Draw a scarf that covers the hair and the neck. The face goes on top."""
    cloth = "M-42,-6 C-44,-64 44,-64 42,-6 C42,16 36,30 32,40 Q42,56 22,68 Q-14,84 -40,54 Q-34,44 -36,34 Q-42,14 -42,-6"
    return shape(cloth, colour) + line("M-30,38 Q-4,60 26,44 M-28,54 Q-10,68 10,64", darker(colour, 0.3), 2.2)


def hair_in_front(person: Person) -> str:
    colour = person.hair
    if person.hair_style == "headscarf":
        return shape("M-35,4 C-42,-56 42,-56 35,4 C30,-40 -28,-40 -35,4Z", lighter(colour, 0.3))
    fringe = shape(FRINGES.get(person.hair_style, PARTED), colour)
    if person.hair_style == "curls":
        return fringe + "".join(disc(*polar(31, angle, (0, -10)), 12, colour) for angle in range(-160, -19, 23))
    return fringe
