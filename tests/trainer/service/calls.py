"""Photos, and the HTTP calls that the trainer's tests share."""

from pictrait.imaging.samples import sample_photos

PHOTOS = {sample.name: sample.data for sample in sample_photos()}
CAT, ESPRESSO = PHOTOS.pop("cat"), PHOTOS.pop("espresso")
OTHERS = list(PHOTOS.values())


def uploaded(http, files):
    return http.post("/trainer/files", files=[("file", pair) for pair in files.items()]).json()["files"]


def finish(http, response):
    job = response.raise_for_status().json()
    while not job["done"]:
        job = http.get(f"/jobs/{job['id']}:wait").json()
    return job


def add(http, study, files):
    return finish(http, http.post(f"/studies/{study}:addPhotos", json={"files": uploaded(http, files)}))
