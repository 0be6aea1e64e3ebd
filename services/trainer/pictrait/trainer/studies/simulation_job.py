"""From uploaded photos to the tables of a simulated study."""

from pictrait.api.trainer.v1 import trainer_pb2 as pb
from pictrait.runtime.jobs.running import RunningJob
from pictrait.runtime.names import SIMULATED_ID_PREFIX
from pictrait.runtime.progress import part_of
from pictrait.tables.writing import write_csv
from pictrait.trainer.simulation import PLANTED_LINK, simulate
from pictrait.trainer.studies.pictures.analysis import analyze
from pictrait.trainer.studies.workbench import Workbench


def simulate_study(bench: Workbench, request: pb.SimulateStudyRequest, job: RunningJob) -> dict[str, str]:
    model, unreadable = analyze(bench, request.images, job, part_of(job.progress, 0, 0.95))
    name_of: dict[str, str] = {}
    for photo in request.images:
        if photo.sha256 not in unreadable:
            name_of.setdefault(photo.sha256, photo.name)
    job.progress(0.95, "Simulating people")
    simulation = simulate(bench.analyses.pool(list(name_of), model).pool, request.people, request.signal, request.seed)
    study = simulation.study
    # A name such as -1.jpg would get an apostrophe, to keep spreadsheets from running it, and then match no photo.
    names = [name if name[0].isalnum() else f"./{name}" for name in name_of.values()]
    ids = [f"{SIMULATED_ID_PREFIX}{request.seed}-{number:05}" for number in range(1, request.people + 1)]
    favorites = zip(study.person.tolist(), study.image.tolist(), strict=True)
    tables = {
        "people.csv": write_csv(
            ["person", *study.trait_names],
            ([one, *traits] for one, traits in zip(ids, study.traits.tolist(), strict=True)),
        ),
        "favorites.csv": write_csv(["person", "image"], ((ids[person], names[image]) for person, image in favorites)),
    }
    if request.ratings:
        tables["ratings.csv"] = write_csv(
            ["person", "image", "rating"],
            (
                (one, name, rating)
                for one, ratings in zip(ids, simulation.ratings(), strict=True)
                for name, rating in zip(names, ratings.tolist(), strict=True)
            ),
        )
    result = {name: bench.files.add(name, table).sha256 for name, table in tables.items()}
    return result | {"link": PLANTED_LINK, "left_out": "\n".join(unreadable.values())}
