"""Signs for what cannot be seen: thoughts, speech, sound and feeling. Each is centred on the origin."""

from art.kit.palette import GOLD, GREEN, INK, RED, SLATE, WATER, WHITE, darker, lighter
from art.kit.shapes import Point, at, box, direction, disc, line, oval, polar, shape, through


def thought(x: float, y: float, width: float, height: float, thinker: Point, *contents: str) -> str:
    """A cloud at (x, y), with a trail of bubbles that ends at the thinker's head."""
    puff = min(width, height) * 0.22
    rim = [(polar(width / 2 - puff, angle)[0], polar(height / 2 - puff, angle)[1]) for angle in range(0, 360, 30)]
    body = oval(0, 0, width / 2 - puff, height / 2 - puff, WHITE) + "".join(disc(*point, puff, WHITE) for point in rim)
    trail = disc(*thinker, 7, WHITE) + disc(*polar(27, direction(thinker, (x, y)), thinker), 12, WHITE)
    return trail + at(x, y, body, *contents)


def speech(x: float, y: float, width: float, height: float, speaker: Point, *contents: str, colour: str = WHITE) -> str:
    across = direction((x, y), speaker) + 90
    tail = shape(through(polar(height / 3, across, (x, y)), speaker, polar(-height / 3, across, (x, y))), colour)
    return tail + at(x, y, box(-width / 2, -height / 2, width, height, colour, height / 3), *contents)


def rays(inner: float, outer: float, colour: str, angles: range = range(0, 360, 45), width: float = 5) -> str:
    return "".join(line(through(polar(inner, angle), polar(outer, angle)), colour, width) for angle in angles)


def burst(inner: float, outer: float, colour: str, points: int) -> str:
    corners = [polar(inner if index % 2 else outer, index * 180 / points - 90) for index in range(2 * points)]
    return line(through(*corners) + "Z", colour, 3, colour)


def star(colour: str = GOLD) -> str:
    return burst(11, 23, colour, 5)


def sparkle(colour: str = WHITE) -> str:
    return shape("M0,-20 Q3,-3 20,0 Q3,3 0,20 Q-3,3 -20,0 Q-3,-3 0,-20Z", colour)


def heart(colour: str = RED) -> str:
    return shape("M0,26 C-50,-6 -20,-42 0,-14 C20,-42 50,-6 0,26Z", colour)


def bolt(colour: str = GOLD) -> str:
    return shape("M12,-40 L-22,6 H-3 L-12,40 L22,-9 H3Z", colour)


def note(colour: str = INK) -> str:
    return line("M-8,14 V-16 L18,-22 V8", colour, 5) + oval(-15, 15, 9, 7, colour) + oval(11, 9, 9, 7, colour)


def bulb(colour: str = GOLD, lit: bool = True) -> str:
    glass = shape("M-12,28 C-12,16 -28,12 -28,-8 C-28,-44 28,-44 28,-8 C28,12 12,16 12,28Z", colour)
    filament = line("M-4,26 L-9,0 L0,5 L9,0 L4,26", lighter(colour, 0.75), 3)
    shine = rays(43, 55, colour, range(-200, 21, 44)) if lit else ""
    return at(0, -6, shine) + glass + filament + box(-12, 28, 24, 15, SLATE, 5)


def gear(colour: str) -> str:
    teeth = "".join(at(0, 0, box(-7, -38, 14, 76, colour, 3), angle=angle) for angle in range(0, 180, 45))
    return teeth + disc(0, 0, 29, colour) + disc(0, 0, 11, darker(colour, 0.4))


def tangle(colour: str = INK) -> str:
    """A scribble of loops, about 130 wide."""
    points = [
        polar(26 + 9 * polar(1, step * 3.1)[0], step * 12, (polar(34, step * 1.7)[0], polar(16, step * 2.9)[1]))
        for step in range(330)
    ]
    return line(through(*points), colour, 2.6)


def spiral(colour: str) -> str:
    return line(through(*(polar(step * 0.45, step * 12) for step in range(80))), colour, 6)


def strewn(symbol: str, *places: tuple[float, float, float]) -> str:
    """Repeat a symbol at each (x, y, size)."""
    return "".join(at(x, y, symbol, size=size) for x, y, size in places)


TICK = line("M-22,2 L-7,18 L24,-18", GREEN, 11)
CROSS = line("M-18,-18 L18,18 M18,-18 L-18,18", RED, 10)
DROP = shape("M0,-18 C-22,12 -8,18 0,18 C8,18 22,12 0,-18Z", WATER)
CHATTER = line("M-30,-10 H30 M-30,10 H10", SLATE, 7)
SHIVER = line("M0,-30 l-8,12 l8,12 l-8,12 l8,12 l-8,12", SLATE, 4)
SPEED = line("M-30,-40 H40 M-70,0 H30 M-40,40 H20", WHITE, 8)
