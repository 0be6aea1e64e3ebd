"""What is timed. Photos and faces are public data; people and attempts are simulated."""

import itertools
import os
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass

from PIL import Image

from benchmarks.attempts_simulated import add_attempts, publish_quiz
from benchmarks.measure import public_data
from pictrait.quiz.schema import MIGRATIONS
from pictrait.runtime.database.connecting import Database
from tests.quiz.samples import BIG_FIVE


@dataclass
class Feature:
    """Both callables take what `prepare` returns, which is made anew for each turn and is not timed."""

    name: str
    over_api: Callable
    command: Callable
    prepare: Callable = tuple
    rounds: int = 3


def request(name, rpc, fields, *command, **options):
    return Feature(name, lambda api: api.call(rpc, **fields), lambda: command, **options)


def job(name, rpc, fields, *command, rounds=1):
    return Feature(name, lambda api: api.job(rpc, **fields), lambda: command, rounds=rounds)


def photo_call(name, rpc, fields, paths, *command):
    return Feature(name, lambda api: api.photos(rpc, paths, **fields), lambda: (*command, *paths))


EMPTY = request("An empty call", "ListKeys", {}, "key", "list", rounds=9)


class Features:
    def __init__(self, scratch, pictrait, server):
        self.scratch, self.pictrait, self.server, self.data = scratch, pictrait, server, public_data()
        self._numbers = itertools.count()

    def photos(self):
        small = self._public("flickr", 200)
        large = self._enlarged(small[0])
        analyze = ("concepts", "analyze", "--json")
        yield photo_call("Analyze a photo", "AnalyzeImage", {}, small[:1], *analyze)
        yield photo_call("Analyze a 48-megapixel photo", "AnalyzeImage", {}, [large], *analyze)
        yield photo_call("Analyze 200 photos", "AnalyzeImages", {}, small, *analyze)
        for count in (1, 10):
            yield self._restyle(self._folder_of(small[:count]), count)

    def faces(self):
        faces = self._public("london", 24)
        large = self._enlarged(faces[0])
        predict = ("faces", "predict", "--json")
        explain = ("faces", "explain", "--attribute", "happy", "--out", self.scratch / "maps")
        one_map = {"attribute": "happy", "overlay": True}
        yield photo_call("Predict a face", "PredictPhoto", {}, faces[:1], *predict)
        yield photo_call("Predict a 48-megapixel face", "PredictPhoto", {}, [large], *predict)
        yield photo_call("Predict 24 faces", "PredictPhotos", {}, faces, *predict)
        yield photo_call("Explain a face", "ExplainPhoto", one_map, faces[:1], *explain)
        yield photo_call("Explain a 48-megapixel face", "ExplainPhoto", one_map, [large], *explain)

    def face_models(self):
        public = self._public("omi", 80)
        header, *rows = (self.data / "omi" / "attribute_means.csv").read_text().splitlines()

        def on_rated(name, rpc, fields, *command):
            # An evaluation refuses the faces that the model was trained on.
            faces = public[:40] if rpc == "TrainFaceModel" else public[40:]
            table, stems = self.scratch / f"{rpc}.csv", {face.stem for face in faces}
            table.write_text("\n".join([header, *(row for row in rows if row.partition(",")[0] in stems)]))

            def over_api(api, folder):
                photos = {"images": api.upload("faces", *folder.iterdir()), "ratings": api.upload("faces", table)}
                api.job(rpc, photos=photos, **fields)

            def arguments(folder):
                return "faces", *command, "--images", folder, "--ratings", table

            return Feature(name, over_api, arguments, lambda: [self._folder_of(faces)], rounds=1)

        train = {"model": "own", "steps": 10}
        yield on_rated("Train on 40 faces, in 10 steps", "TrainFaceModel", train, "train", "own", "--steps", 10)
        yield on_rated("Evaluate a model on 40 faces", "EvaluateFaceModel", {"model": "own"}, "evaluate", "own")

    def studies(self):
        for study, photos, people in (("small", 200, 100), ("large", 1000, 3000)):
            pool, tables = self._folder_of(self._public("flickr", photos)), self.scratch / study
            simulate = ("study", "simulate", "--images", pool, "--people", people, "--ratings", "--out", tables)
            self.pictrait(*simulate)
            self.pictrait("study", "simulate", "--images", pool, "--people", people, "--out", tables)
            size = f"{people:,} people, {photos:,} photos"
            yield self._add(photos // 10)
            yield self._import(size, study, pool, tables)
            yield from self._of_study(size, study)
            yield from self._of_quiz(size, study, tables)

    def new_quizzes(self):
        def name():
            return self._new_path().name

        yield Feature(
            "Make the Big Five quiz", lambda api: api.job("NewQuiz", quiz=name()), lambda: ("quiz", "new", name())
        )
        for count in (20, 200):
            yield self._author(count)
            yield self._collect(count)

    def research(self):
        pool, tables, out = self._folder_of(self._public("flickr", 200)), self.scratch / "research", self._new_path()
        simulate = ("study", "simulate", "--images", pool, "--people", 300, "--out", tables)
        yield Feature(
            "Simulate 300 people",
            lambda api: api.job("SimulateStudy", images=api.upload("trainer", *pool.iterdir()), people=300, signal=0.7),
            lambda: simulate,
        )
        files = ("--people", tables / "people.csv", "--favorites", tables / "favorites.csv")
        self.pictrait("study", "import", "own", "--images", pool, *files)
        self.pictrait("quiz", "build", "own")
        ranges = [{"name": trait, "lowest": 1, "highest": 5} for trait in BIG_FIVE]
        evaluate = ("quiz", "evaluate", "own", *(f"--range={trait}=1,5" for trait in BIG_FIVE))
        yield job("Make an evaluation", "CreateEvaluation", {"quiz": "own", "ranges": ranges}, *evaluate, rounds=3)
        paper = ("experiment", "paper", "own", "--repeats", 1, "--out", out)
        yield job(
            "Run the quiz paper's experiments once", "RunPaperExperiments", {"study": "own", "repeats": 1}, *paper
        )
        plan = ("experiment", "plan", "--study", "own", "--effect", 0.5)
        yield job("Plan a study for one effect", "PlanStudy", {"study": "own", "effects": [0.5]}, *plan)

    def attempts(self):
        out = ("--out", self.scratch / "out")
        for count in (100, 20_000):
            quiz, size = f"of-{count}", f"{count:,} attempts"
            publish_quiz(self.server.connect("quiz"), quiz)
            with closing(Database(self.server.settings, "quiz", MIGRATIONS)) as database:
                add_attempts(database, quiz, count)
            yield request(f"Statistics, asked again: {size}", "GetStatistics", {"quiz": quiz}, "quiz", "stats", quiz)
            yield request(f"Export: {size}", "ExportAttempts", {"quiz": quiz}, "quiz", "export", quiz, *out)

    def _author(self, count):
        photos, key = self._public("flickr", count), self.scratch / "key.csv"
        rows = [f"{path.name},{row // 2},openness,{('high', 'low')[row % 2]}" for row, path in enumerate(photos)]
        key.write_text("\n".join(["image,question,trait,direction", *rows]))

        def over_api(api, folder):
            *images, table = api.upload("trainer", *folder.iterdir(), key)
            api.job("NewQuiz", quiz=folder.name, authored={"key": table, "images": images})

        def arguments(folder):
            return "quiz", "new", folder.name, "--images", folder, "--key", key

        return Feature(
            f"Make a quiz of {count} keyed photos", over_api, arguments, lambda: [self._folder_of(photos)], 1
        )

    def _collect(self, count):
        faces = self._public("omi", count)

        def over_api(api, folder):
            task = {"quiz": folder.name, "attributes": ["friendly"], "pictured_people_consented": True}
            api.job("CreateRatingTask", images=api.upload("trainer", *folder.iterdir()), **task)

        def arguments(folder):
            return "faces", "collect", folder.name, "--images", folder, "--attributes", "friendly", "--consented"

        return Feature(f"Make a rating task of {count} faces", over_api, arguments, lambda: [self._folder_of(faces)], 1)

    def _of_study(self, size, study):
        fields = {"study": study}
        page = {**fields, "page_size": 1000}
        yield request(f"List pictures: {size}", "ListPictures", page, "study", "pictures", study, "--json")
        yield request(f"List concepts: {size}", "ListConcepts", page, "study", "concepts", study, "--json")
        yield request(f"Plan a calibration: {size}", "PlanCalibration", fields, "study", "calibrate", study, "--plan")
        yield job(f"Make a calibration: {size}", "CreateCalibration", fields, "study", "calibrate", study)
        export = ("study", "export", study, "--out", self.scratch / "exported", "--replace")
        yield request(f"Export the study: {size}", "ExportStudy", fields, *export)
        for method in ("vgbdt", "taste"):
            build = ("quiz", "build", study, "--method", method)
            yield job(f"Build with {method}: {size}", "BuildQuiz", {**fields, "method": method}, *build)

    def _of_quiz(self, size, quiz, tables):
        fields, out, ratings = {"quiz": quiz}, ("--out", self.scratch / "out"), tables / "ratings.csv"
        yield request(f"Publish: {size}", "PublishQuiz", fields, "quiz", "publish", quiz)
        yield request(f"Report: {size}", "GetReportPage", fields, "quiz", "report", quiz, *out)
        held_out = ("quiz", "export", quiz, "--layout", "held-out", *out)
        yield request(f"Export held-out rows: {size}", "ExportHeldOut", fields, *held_out)
        yield request(f"Pack: {size}", "ExportVersion", {**fields, "number": 0}, "quiz", "pack", quiz, *out)
        yield Feature(
            f"Replay: {size}",
            lambda api: api.call("ReplayQuiz", quiz=quiz, ratings=api.upload("trainer", ratings)[0]),
            lambda: ("quiz", "replay", quiz, "--ratings", ratings, "--json"),
            rounds=1,
        )

    def _restyle(self, folder, count):
        def over_api(api):
            reply = api.call("RestyleImages", images=api.upload("trainer", *folder.iterdir()), styles=12)
            for image in api.as_json(reply)["images"]:
                api.download("trainer", image["sha256"])

        def arguments():
            return "images", "restyle", "--images", folder, "--styles", 12, "--out", self._new_path()

        return Feature(f"Restyle into {12 * count} variants", over_api, arguments)

    def _add(self, count):
        return Feature(
            f"Add {count} new photos",
            lambda api, folder: api.job("AddPhotos", study=folder.name, files=api.upload("trainer", *folder.iterdir())),
            lambda folder: ("study", "add", folder.name, folder),
            lambda: [self._folder_of(self._public("flickr", count))],
        )

    def _import(self, size, study, pool, tables):
        people, favorites = tables / "people.csv", tables / "favorites.csv"

        def over_api(api):
            *images, of_people, of_favorites = api.upload("trainer", *pool.iterdir(), people, favorites)
            api.job("ImportStudy", study=study, images=images, people=of_people, favorites=of_favorites, replace=True)

        files = ("--images", pool, "--people", people, "--favorites", favorites)
        return Feature(
            f"Import known photos: {size}", over_api, lambda: ("study", "import", study, *files, "--replace")
        )

    def _public(self, name, count):
        return sorted((self.data / name / "images").iterdir())[:count]

    def _new_path(self):
        return self.scratch / f"new-{next(self._numbers)}"

    def _enlarged(self, path):
        large = self._new_path().with_suffix(".jpg")
        Image.open(path).resize((6928, 6928)).save(large, quality=90)
        return large

    def _folder_of(self, paths):
        """Copies with a few bytes after the picture's end, so that no service has seen them."""
        folder = self._new_path()
        folder.mkdir()
        for path in paths:
            (folder / path.name).write_bytes(path.read_bytes() + os.urandom(8))
        return folder
