"""Simulated masks, covers and cut-outs, drawn on a photo of one face."""

import cv2
import numpy as np

BLUE, BLACK, WHITE, GRAY = (160, 198, 226), (28, 28, 32), (238, 238, 235), (128, 128, 128)


def _points(face, places):
    """Pixels, for places given in face sizes right of and below the face's center."""
    moved = [face.reframed((right, down, 1)) for right, down in places]
    return np.rint([(one.x, one.y) for one in moved]).astype(np.int32)


def _painted(photo, face, places, color):
    return cv2.fillPoly(photo.copy(), [_points(face, places)], color, cv2.LINE_AA)


def masked(photo, face, color=BLUE):
    outline = [(0, -0.05), (0.39, 0.03), (0.32, 0.36), (0, 0.53), (-0.32, 0.36), (-0.39, 0.03)]
    pleats = [_points(face, [(-0.27, down), (0.27, down)]) for down in (0.12, 0.22, 0.32)]
    return cv2.polylines(_painted(photo, face, outline, color), pleats, False, [0.85 * part for part in color])


def eyes_barred(photo, face):
    return _painted(photo, face, [(-0.42, -0.26), (0.42, -0.26), (0.42, -0.06), (-0.42, -0.06)], BLACK)


def cut_out(photo, face, color=GRAY):
    angles = np.linspace(0, 2 * np.pi, 90)
    oval = zip(0.41 * np.cos(angles), 0.58 * np.sin(angles) - 0.08, strict=True)
    inside = _painted(np.zeros_like(photo), face, oval, (255, 255, 255)) > 127
    return np.where(inside, photo, np.uint8(color))


def in_fur(photo, face, pelt):
    """A hood and collar of `pelt`, a picture of fur."""
    angles = np.linspace(0, 2 * np.pi, 90)
    oval = zip(0.4 * np.cos(angles), 0.48 * np.sin(angles) - 0.02, strict=True)
    inside = _painted(np.zeros_like(photo), face, oval, (255, 255, 255))
    share = cv2.GaussianBlur(inside, (0, 0), face.size / 50) / 255
    return np.uint8(share * photo + (1 - share) * cv2.resize(pelt, photo.shape[1::-1]))


def pelt():
    """Simulated brown fur: many short strokes."""
    rng, fur = np.random.default_rng(0), np.full((512, 512, 3), (90, 65, 45), np.uint8)
    for x, y, light in rng.uniform((0, 0, 0.3), (512, 512, 1.2), (20_000, 3)):
        angle = np.arctan2(y - 256, x - 256) + 0.6 * np.sin(x / 23) * np.cos(y / 31) + rng.normal(0, 0.15)
        end = round(x + 28 * np.cos(angle)), round(y + 28 * np.sin(angle))
        cv2.line(fur, (round(x), round(y)), end, (200 * light, 165 * light, 125 * light), 1, cv2.LINE_AA)
    return fur


def tilted(photo, face, degrees):
    """Clockwise, about the face's center."""
    turn = cv2.getRotationMatrix2D((face.x, face.y), -degrees, 1)
    return cv2.warpAffine(photo, turn, photo.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
