"""SVG elements as strings. Angles are in degrees, clockwise, and y grows downwards."""

import math

Point = tuple[float, float]


def shape(path: str, colour: str) -> str:
    return f'<path d="{path}" fill="{colour}"/>'


def line(path: str, colour: str, width: float = 5, fill: str = "none") -> str:
    return f'<path d="{path}" fill="{fill}" stroke="{colour}" stroke-width="{width}"/>'


def dotted(path: str, colour: str, width: float = 6) -> str:
    return f'<g stroke-dasharray="{width} {width * 2.4}">{line(path, colour, width)}</g>'


def oval(x: float, y: float, x_radius: float, y_radius: float, colour: str) -> str:
    return f'<ellipse cx="{x}" cy="{y}" rx="{x_radius}" ry="{y_radius}" fill="{colour}"/>'


def disc(x: float, y: float, radius: float, colour: str) -> str:
    return oval(x, y, radius, radius, colour)


def ring(x: float, y: float, radius: float, colour: str, width: float = 5) -> str:
    return f'<circle cx="{x}" cy="{y}" r="{radius}" fill="none" stroke="{colour}" stroke-width="{width}"/>'


def box(x: float, y: float, width: float, height: float, colour: str, corner: float = 4) -> str:
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{corner}" fill="{colour}"/>'


def at(x: float, y: float, *parts: str, size: float = 1, angle: float = 0, flip: bool = False) -> str:
    """Move parts that were drawn around the origin to (x, y)."""
    x_scale = -size if flip else size
    return f'<g transform="translate({x} {y}) rotate({angle}) scale({x_scale} {size})">{"".join(parts)}</g>'


def faint(opacity: float, *parts: str) -> str:
    return f'<g opacity="{opacity}">{"".join(parts)}</g>'


def clipped(outline: str, *parts: str) -> str:
    """Show only what lies inside `outline`, which is one element."""
    name = f"clip{abs(hash(outline))}"
    return f'<clipPath id="{name}">{outline}</clipPath><g clip-path="url(#{name})">{"".join(parts)}</g>'


def silhouette(colour: str, *parts: str) -> str:
    name = f"flood{colour[1:]}"
    flood = f'<feFlood flood-color="{colour}"/><feComposite operator="in" in2="SourceAlpha"/>'
    return f'<filter id="{name}">{flood}</filter><g filter="url(#{name})">{"".join(parts)}</g>'


def polar(radius: float, angle: float, centre: Point = (0, 0)) -> Point:
    return centre[0] + radius * math.cos(math.radians(angle)), centre[1] + radius * math.sin(math.radians(angle))


def direction(start: Point, end: Point) -> float:
    return math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))


def through(*points: Point) -> str:
    """Return the path that joins the points by straight lines."""
    return "M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def taper(start: Point, end: Point, start_radius: float, end_radius: float, colour: str) -> str:
    """Draw a part of a limb, which is round at its start and cut straight at its end."""
    across = direction(start, end) + 90
    outline = through(
        polar(start_radius, across, start),
        polar(end_radius, across, end),
        polar(-end_radius, across, end),
        polar(-start_radius, across, start),
    )
    return shape(outline, colour) + disc(*start, start_radius, colour)
