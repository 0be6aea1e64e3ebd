"""YuNet's network, in ONNX Runtime. It finds what `cv2.FaceDetectorYN` finds, in half the time."""

from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

import pictrait.runtime.inference  # noqa: F401  It turns ONNX Runtime's telemetry off.
from pictrait.faces.finding.geometry import Pixels

# The network predicts one face for each cell of three grids, whose cells have these sides.
STRIDES = (8, 16, 32)
OUTPUTS = [f"{name}_{stride}" for name in ("cls", "obj", "bbox", "kps") for stride in STRIDES]
MOST_OVERLAP = 0.3  # intersection over union

Rows = NDArray[np.float64]
"""(n_faces, 15): the box's left, top, width and height; x and y of the eyes, the nose and the mouth's corners; the
confidence."""


class NotYuNetError(Exception):
    """The file is missing or damaged, or holds another network."""


class YuNetNetwork:
    """Safe to call from many threads."""

    def __init__(self, file: Path) -> None:
        import onnx  # Both are slow to import, and a cropped picture needs no detector.
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # Each core has a photo of its own.
        try:
            model = onnx.load_from_string(file.read_bytes())
            # The file declares one size of picture, but the network takes any.
            del model.graph.value_info[:]
            for value in (*model.graph.input, *model.graph.output):
                value.type.tensor_type.ClearField("shape")
            self._session = onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
            self.find(np.zeros((1, 1, 3), np.uint8), 1)
        except Exception as error:  # The two libraries' errors have no other base in common.
            raise NotYuNetError(f"{file}: {error}") from error

    def find(self, pixels: Pixels, least_confidence: float) -> Rows:
        """pixels: (height, width, 3) RGB."""
        height, width = pixels.shape[:2]
        planes = np.zeros((1, 3, height + -height % STRIDES[-1], width + -width % STRIDES[-1]), np.float32)
        planes[0, :, :height, :width] = pixels.transpose(2, 0, 1)[::-1]  # BGR
        outputs = self._session.run(OUTPUTS, {self._session.get_inputs()[0].name: planes})
        grids = [
            _decode(outputs[level :: len(STRIDES)], stride, planes.shape[3] // stride, least_confidence)
            for level, stride in enumerate(STRIDES)
        ]
        rows = np.concatenate(grids)
        kept = cv2.dnn.NMSBoxes(rows[:, :4].astype(int).tolist(), rows[:, -1].tolist(), least_confidence, MOST_OVERLAP)
        return rows[list(kept)]


def _decode(outputs: list[NDArray[np.float32]], stride: int, columns: int, least_confidence: float) -> Rows:
    """One grid's faces. Places are offsets from a cell's corner, and sizes are logarithms, both in strides."""
    classes, objectness, boxes, landmarks = (output[0] for output in outputs)
    confidence = np.sqrt(classes * objectness)
    cells = np.flatnonzero(confidence >= least_confidence)
    corners = np.column_stack([cells % columns, cells // columns])
    centers = stride * (corners + boxes[cells, :2])
    sizes = stride * np.exp(boxes[cells, 2:])
    points = stride * (np.tile(corners, 5) + landmarks[cells])
    return np.hstack([centers - sizes / 2, sizes, points, confidence[cells]])
