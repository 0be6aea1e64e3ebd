"""The accuracy figures of docs/faces-methods.md, through the delivered detection, crop and precision.

`python -m benchmarks.faces_accuracy PART`. The first run of each takes several minutes; the backbone's results are kept
in the cache folder until it changes. `network` trains ten networks and `paper` 528, so run those on a GPU.
"""

import csv
import sys
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from scipy.stats import beta

from benchmarks.measure import public_data
from pictrait.faces import train
from pictrait.faces.finding.geometry import resize
from pictrait.faces.metrics import correlation, coverage, r_squared
from pictrait.faces.model import starter_model
from pictrait.faces.network import layers
from pictrait.faces.network.training import fit_network
from pictrait.faces.paper import convnets, report
from pictrait.faces.paper.balanced_classes import accuracy, median_split
from pictrait.faces.paper.experiments import run_paper
from pictrait.faces.paper.svm_baseline import svm_decisions
from pictrait.faces.predict import frame_faces, predict
from pictrait.faces.scorer.backbone import EMBEDDING, Backbone, backbone_of, backbone_spec, in_batches, select
from pictrait.faces.scorer.face_check import is_face
from pictrait.faces.scorer.fitting import fit_head
from pictrait.faces.scorer.head import Head
from pictrait.faces.scorer.prior import model_prior, text_prior
from pictrait.faces.scorer.remembering import remembering_in
from pictrait.faces.starter.rebuild import RATINGS, load_photo, read_folder, read_ratings
from pictrait.runtime.inference.in_process import load_engine
from pictrait.runtime.settings import Settings

FIRST_SYNSET_PAST_ANIMALS = "n02666196"
OASIS_ANIMALS = (
    "bee", "bird", "cat", "cockroach", "crow", "dog", "elephant", "gorrila", "horse", "lion", "monkey", "penguins",
    "pigeon", "raccoon", "rooster", "scared-cat", "spider", "stingray", "wolf", "zebra",
)  # fmt: skip


def rows_of(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text().splitlines()))


def print_table(names: list[str], columns: dict[str, np.ndarray]) -> None:
    print("| Attribute |", " | ".join(columns), "|")
    figures = np.transpose(list(columns.values()))
    for name, row in zip([*names, "**mean**"], [*figures, figures.mean(axis=0)], strict=True):
        print(f"| {name} |", " | ".join(f"{figure:.3f}" for figure in row), "|")


class Omi:
    """All 1,004 faces on the published folds. One that is not found is scored whole, as a user would have to."""

    def __init__(self, backbone: Backbone) -> None:
        folder = public_data() / "omi"
        names, self.rated = read_ratings(folder, RATINGS)
        fold_of = {f"{row['stimulus']}.jpg": int(row["fold"]) for row in rows_of(folder / "folds.csv")}
        self.folds = np.array([fold_of[names[image]] for image in self.rated.images])
        crops, missed = [], 0
        for image in self.rated.images:
            photo = load_photo(folder, names[image])
            found = [one for one in frame_faces(photo) if is_face(backbone(one.crop[None]))[0]]
            missed += not found
            crops.append((found or frame_faces(photo, cropped=True))[0].crop)
        print(f"{len(crops) - missed} of {len(crops)} faces were found.")
        self.crops = np.stack(crops)
        self.outputs = in_batches(backbone, self.crops)
        self.mirrored = in_batches(backbone, self.crops[:, :, ::-1])

    def heads(self) -> Iterator[tuple[np.ndarray, Head]]:
        """Each fold's faces, and a head that is fitted and calibrated without them."""
        prior = text_prior(self.rated.attributes, self.outputs[EMBEDDING].shape[1])
        for fold in np.unique(self.folds):
            seen = self.folds != fold
            rated = self.rated.where(seen)
            outputs, mirrored = select(self.outputs, seen), select(self.mirrored, seen)
            yield ~seen, fit_head(outputs, mirrored, rated.means, rated.scale, rated.people, prior)[0]


def scorer(backbone: Backbone) -> None:
    omi = Omi(backbone)
    means, figures = omi.rated.means, np.empty((3, *omi.rated.means.shape))
    for test, head in omi.heads():
        scores = head.predict(select(omi.outputs, test))
        figures[:, test] = scores.score, scores.low, scores.high
    score, low, high = figures
    peer = {row["attribute"]: float(row["peer_r2"]) for row in rows_of(public_data() / "omi" / "peer_results.csv")}
    columns = {
        "R²": r_squared(score, means),
        "Public model's R²": np.array([peer[name] for name in omi.rated.attributes]),
        "r": correlation(score, means),
        "Coverage": coverage(low, high, means),
    }
    print_table(omi.rated.attributes, columns)


def network(backbone: Backbone) -> None:
    omi = Omi(backbone)
    means = omi.rated.means
    followed, scores = np.empty_like(means), np.empty_like(means)
    for test, head in omi.heads():
        targets = train.teacher_targets(head, select(omi.outputs, ~test))
        weights = fit_network(omi.crops[~test], targets, train.steps_for(len(targets)))
        followed[test] = layers.predict(layers.from_weights(weights), omi.crops[test])
        scores[test] = head.predict(select(omi.outputs, test)).score
    print_network(omi, followed, scores)


def print_network(omi: Omi, followed: np.ndarray, scores: np.ndarray) -> None:
    means, classes = omi.rated.means, median_split(omi.rated.means)
    decisions = svm_decisions(np.stack([resize(crop, convnets.SIDE) for crop in omi.crops]), classes, omi.folds)
    columns = {
        "r": correlation(followed, means),
        "SVM's r": correlation(decisions, means),
        "Accuracy": accuracy(followed - np.median(followed, axis=0), classes),
        "SVM's accuracy": accuracy(decisions, classes),
        "r with the scorer": correlation(followed, scores),
    }
    print_table(omi.rated.attributes, columns)


def london(backbone: Backbone) -> None:
    faces = read_folder(public_data() / "london", "london_faces_ratings.csv", backbone)
    model, rated = starter_model(), faces.rated.means[:, 0]
    scores = model.head.predict(backbone(faces.crops)).score
    attractive = scores[:, model.position("attractive")]
    draws = np.random.default_rng(0).integers(len(rated), size=(len(rated), 10_000))
    low, high = np.quantile(correlation(attractive[draws], rated[draws]), [0.025, 0.975])
    print(f"{len(rated)} faces: r = {correlation(attractive, rated):.3f}, 95% interval {low:.2f} to {high:.2f}.")
    for size in (96, 64, 48, 32):
        small = np.stack(
            [
                cv2.resize(resize(crop, round(size / 0.65)), crop.shape[:2], interpolation=cv2.INTER_CUBIC)
                for crop in faces.crops[:25]
            ]
        )
        gap = np.abs(model.head.predict(backbone(small)).score - scores[:25]).mean()
        print(f"At {size} pixels from brow to chin, scores move by {gap:.1f} on average.")


def from_starter(backbone: Backbone) -> None:
    """Models of London's ratings, on its held-out faces."""
    faces = read_folder(public_data() / "london", "london_faces_ratings.csv", backbone)
    starter, rated = starter_model(), faces.rated
    outputs, mirrored = in_batches(backbone, faces.crops), in_batches(backbone, faces.crops[:, :, ::-1])
    priors = {
        "No prior": text_prior([""], len(starter.head.text)),
        "The text direction": text_prior(["attractive"], len(starter.head.text)),
        "From the starter": model_prior(["attractive"], starter.head, starter.names),
    }
    for name, prior in priors.items():
        _, held_out = fit_head(outputs, mirrored, rated.means, rated.scale, rated.people, prior)
        print(f"{name}: r = {correlation(held_out, rated.means)[0]:.3f}")


def threedsk(backbone: Backbone) -> None:
    """Correlations are taken within each sex, so that telling men from women earns nothing."""
    folder, model = public_data() / "3dsk", starter_model()
    rows = rows_of(folder / "ratings.csv")
    faces = [predict(model, backbone, load_photo(folder, f"{row['face_id']}.jpg"))[0] for row in rows]
    columns = {"att": "attractive", "dom": "dominant", "trust": "trustworthy"}
    scores = np.array([[face.perceived[name].score for name in columns.values()] for face in faces])
    ratings = np.array([[float(row[column]) for column in columns] for row in rows])
    female = np.array([row["face_gender"] == "female" for row in rows])
    by_sex = [correlation(scores[sex], ratings[sex]) for sex in (female, ~female)]
    print_table(list(columns.values()), {"Women": by_sex[0], "Men": by_sex[1], "Both": np.mean(by_sex, axis=0)})


def animals(backbone: Backbone) -> None:
    """Every other Flickr photo, by name, served to tune the face check. The rest are measured, and so is OASIS."""
    rows = sorted(rows_of(public_data() / "flickr" / "images.csv"), key=lambda row: row["image"])[1::2]
    oasis = sorted(path.name for path in (public_data() / "oasis" / "images").iterdir())
    sets = {
        "flickr": [row["image"] for row in rows if row["synset"] < FIRST_SYNSET_PAST_ANIMALS],
        "oasis": [name for name in oasis if name.rpartition("-")[0] in OASIS_ANIMALS],
    }
    for source, names in sets.items():
        scored = []
        for name in names:
            photo = load_photo(public_data() / source, name)
            if any(predict(starter_model(), backbone, photo, cropped=cropped) for cropped in (False, True)):
                scored.append(name)
        bound = beta.ppf(0.95, len(scored) + 1, len(names) - len(scored))
        print(f"{source}: {len(scored)} of {len(names)} got a score; 95% upper bound {bound:.1%}.", *scored)


def groups(backbone: Backbone) -> None:
    """Simulated 12-megapixel group photos: six London portraits each, scaled and tilted, over a Flickr photo."""
    rng, portraits = np.random.default_rng(0), sorted((public_data() / "london" / "images").iterdir())
    scenes, outcomes, others = sorted((public_data() / "flickr" / "images").iterdir()), [], 0
    for scene, six in zip(scenes, np.reshape(portraits, (-1, 6)), strict=False):
        photo, placed = cv2.resize(load_photo(public_data() / "flickr", scene.name), (4032, 3024)), []
        for place, path in enumerate(six):
            portrait = load_photo(public_data() / "london", path.name)
            face, size, tilt = frame_faces(portrait)[0].face, 90 * 5 ** rng.random(), rng.uniform(-30, 30)
            turn = cv2.getRotationMatrix2D((face.x, face.y), tilt, size / face.size)
            center = np.array([672 + place % 3 * 1344, 756 + place // 3 * 1512])
            turn[:, 2] += center - (face.x, face.y)
            cv2.warpAffine(portrait, turn, (4032, 3024), photo, borderMode=cv2.BORDER_TRANSPARENT)
            placed.append((center / 2, size, tilt))
        half = cv2.resize(photo, (2016, 1512), interpolation=cv2.INTER_AREA)  # as it would be decoded
        found = [impression.framed.face for impression in predict(starter_model(), backbone, half)]
        hits = [any(np.hypot(*(center - (f.x, f.y))) < size / 8 for f in found) for center, size, _ in placed]
        outcomes += [(size, abs(tilt), hit) for (_, size, tilt), hit in zip(placed, hits, strict=True)]
        others += len(found) - sum(hits)
    size, tilt, hit = np.transpose(outcomes)
    for sizes, large in (("90 to 200", size < 200), ("200 to 450", size >= 200)):
        for tilts, turned in (("under 15", tilt < 15), ("15 to 30", tilt >= 15)):
            print(f"{sizes} pixels, {tilts} degrees: {hit[large & turned].sum():.0f} of {(large & turned).sum()} found")
    print(f"{others} other places got a score.")


def paper(backbone: Backbone) -> None:
    faces = read_folder(public_data() / "omi", RATINGS, backbone)
    results = run_paper(faces.crops, faces.rated)
    Path("paper.html").write_text(report.to_html(results, "One Million Impressions", faces.rated.notes), "utf-8")
    Path("paper.csv").write_bytes(report.to_csv(results))


def kept_backbone() -> Backbone:
    cache = Settings.load().cache
    engine = load_engine(backbone_spec(), cache)
    return remembering_in(cache / "faces-accuracy", backbone_of(engine), engine.weights)


def main() -> None:
    parts = {part.__name__: part for part in (scorer, network, london, from_starter, threedsk, animals, groups, paper)}
    if len(sys.argv) != 2 or sys.argv[1] not in parts:
        raise SystemExit(f"Name one part: {', '.join(parts)}.")
    parts[sys.argv[1]](kept_backbone())


if __name__ == "__main__":
    main()
