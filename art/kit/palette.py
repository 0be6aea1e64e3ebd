"""The deck's colours."""

INK = "#2f2440"
WHITE = "#fffaf2"
CREAM = "#fbeed8"
GREY = "#b9b3c2"
SLATE = "#6f7391"

RED = "#d9473f"
CORAL = "#f0785a"
ORANGE = "#f29a3f"
GOLD = "#f7c243"
LEAF = "#74b06f"
GREEN = "#37856a"
TEAL = "#259a9c"
WATER = "#72b9dd"
BLUE = "#4277c4"
NAVY = "#33406f"
PLUM = "#8651a0"
PINK = "#ee8fa5"
WOOD = "#cf9560"
BROWN = "#8c5a40"

# Walls and skies are tints, so that a picture has an edge on a white page and does not glare on a dark one.
PEACH = "#f9d3b8"
BUTTER = "#fae3a6"
MINT = "#c5e4d0"
SKY = "#c3e0ee"
LILAC = "#dacfee"
ROSE = "#f8cfcf"
NIGHT = "#464a86"


def mix(colour: str, other: str, share: float) -> str:
    """Return the colour that lies `share` of the way from `colour` to `other`."""
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(start + (end - start) * share) for start, end in pairs).hex()


def darker(colour: str, share: float = 0.16) -> str:
    return mix(colour, "#4a2245", share)


def lighter(colour: str, share: float = 0.4) -> str:
    return mix(colour, WHITE, share)
