"""A prediction as JSON, and in words."""

from pictrait.api.faces.v1 import faces_pb2 as pb
from pictrait.cli.output import say, show_table, significant, warn

_NO_FACE = "no face was found."
_BY_CASCADE = (
    "Faces were sought by the cascade, because the server could not download YuNet. The cascade misses more faces. "
    "To use YuNet, set PICTRAIT_DETECTOR to a folder with face_detection_yunet_2023mar.onnx."
)
_TURNED_DEGREES = 45
UNLEARNED = "Not learned: on held-out faces the model did not clearly beat the mean rating. Do not rely on that score."
FLAGS = ("too_small", "covered", "cut_out")
PARTS = ("score", "low", "high", "percentile")


def record(name: str, prediction: pb.Prediction) -> dict[str, object]:
    def face_record(face: pb.Face) -> dict[str, object]:
        perceived = {
            scale.attribute: {part: significant(getattr(face.perceived[scale.attribute], part), 6) for part in PARTS}
            | {"unlearned": face.perceived[scale.attribute].unlearned}
            for scale in prediction.scales
        }
        flags = {flag: getattr(face, flag) for flag in FLAGS}
        return {
            "box": list(face.box),
            "tilt": round(face.tilt),
            "perceived": perceived,
            "summary": face.summary,
            **flags,
        }

    about = ("truncated", "model", "version", "detector", "notice", "terms")
    return {
        "file": name,
        "faces": list(map(face_record, prediction.faces)),
        **{field: getattr(prediction, field) for field in about},
    }


def describe(name: str, prediction: pb.Prediction) -> None:
    if not prediction.faces:
        say(f"{name}: {_NO_FACE}\n")
    for rank, face in enumerate(prediction.faces, 1):
        left, top, width, height = face.box
        place = f"face {rank} of {len(prediction.faces)}, {width} x {height} pixels at ({left}, {top})"
        turned = ", turned upright first" if abs(face.tilt) > _TURNED_DEGREES else ""
        say(f"{name}: {place}{turned}")
        say(face.summary)
        for caution in face.cautions:
            say(caution)
        rows = [
            (scale.attribute, *figures(face.perceived[scale.attribute]), scale_ends(scale))
            for scale in prediction.scales
        ]
        show_table(("perceived", "score (90% interval)", "percentile", "scale"), rows)
        if any(each.unlearned for each in face.perceived.values()):
            say(UNLEARNED)
        say()
    if prediction.truncated:
        warn(f"{name}: there may be more faces than the server scores in one photo. The smallest were left out.")


def scale_ends(scale: pb.Scale) -> str:
    return f"{scale.lowest:.3g} ({scale.lowest_label}) to {scale.highest:.3g} ({scale.highest_label})"


def figures(perceived: pb.Perceived) -> tuple[str, str]:
    rank = "not learned" if perceived.unlearned else f"{perceived.percentile:.0f}"
    return f"{perceived.score:.3g} ({perceived.low:.3g} to {perceived.high:.3g})", rank


def notice(prediction: pb.Prediction) -> str:
    origin = f"Scored by the model {prediction.model}, version {prediction.version}. {_detector_line(prediction)}"
    return "\n".join(filter(None, (origin.strip(), prediction.notice, prediction.terms)))


def _detector_line(prediction: pb.Prediction) -> str:
    return {"yunet": "Faces were sought by YuNet.", "cascade": _BY_CASCADE}.get(prediction.detector, "")


def no_face(name: str, prediction: pb.Prediction, cropped: bool) -> str:
    advice = "" if cropped else " If it is upright and cropped to one face, add --cropped."
    return f"{name}: {_NO_FACE}{advice} {_detector_line(prediction)}".strip()
