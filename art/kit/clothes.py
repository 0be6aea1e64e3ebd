"""Draws a torso in its clothes. The origin is between the hips."""

from art.kit.palette import INK, WHITE, darker, lighter
from art.kit.person import Person
from art.kit.poses import Legs
from art.kit.shapes import box, clipped, disc, faint, line, shape


def details(person: Person) -> str:
    top = person.top
    match person.cut:
        case "stripes":
            return "".join(line(f"M-60,{y} Q0,{y + 8} 60,{y}", lighter(top, 0.8), 7) for y in range(-104, 0, 20))
        case "jacket":
            lapels = line("M-17,-130 L-25,-100 L-13,-78 M21,-130 L29,-100 L17,-78", darker(top, 0.3), 2.5)
            return shape("M-15,-134 H19 L16,20 H-12Z", WHITE) + lapels
        case "collar":
            buttons = "".join(disc(3, y, 2.4, lighter(top, 0.7)) for y in range(-96, 0, 24))
            return buttons + shape("M-16,-136 L2,-114 L20,-136 L26,-122 L14,-104 L2,-114 L-10,-104 L-22,-122Z", WHITE)
        case "apron":
            bib = shape("M-22,-96 H26 Q26,-52 42,-44 V20 H-38 V-44 Q-22,-52 -22,-96Z", WHITE)
            return bib + line("M-19,-96 L-17,-132 M23,-96 L21,-132", WHITE, 5)
        case "dress":
            return box(-70, -36, 140, 9, darker(top, 0.3))
        case "sweater":
            return line("M-16,-131 Q2,-104 20,-131", lighter(top, 0.35), 7) + box(-70, 0, 140, 20, darker(top, 0.1))
    return ""


def torso(person: Person) -> str:
    chest = 41 * person.build
    hips = 39 * person.build
    waist = 34 * person.build**1.8
    outline = (
        f"M-13,-133 L{10 - chest},-127 Q{-chest},-124 {-chest},-104"
        f" C{-chest},-70 {-waist},-60 {-hips},0"
        f" C{-hips},17 {hips},17 {hips},0 C{waist},-60 {chest},-70 {chest},-104"
        f" Q{chest},-124 {chest - 10},-127 L15,-133Z"
    )
    body = shape(outline, person.top)
    shade = faint(0.1, shape(f"M-70,-110 H{12 - chest} C{16 - chest},-60 {16 - hips},-30 {26 - hips},30 H-70Z", INK))
    neck = shape("M-11,-156 H14 V-131 Q12,-118 2,-117 Q-9,-118 -11,-131Z", darker(person.skin, 0.12))
    return body + clipped(body, details(person), shade) + neck


def skirt(person: Person, legs: Legs) -> str:
    hips = 39 * person.build
    left = legs.back[0][0] - 36 * person.build
    right = legs.front[0][0] + 30 * person.build
    cloth = shape(f"M{-hips},-4 H{hips} Q{right - 8},40 {right},96 Q0,126 {left},104Z", person.top)
    return cloth + line(f"M-16,30 L{left / 2},100 M20,30 L{right / 2},98", darker(person.top), 2.5)
