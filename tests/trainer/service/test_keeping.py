"""What a study keeps when it is added to or replaced, and what goes when it is deleted."""

import io
import zipfile

import pytest

from tests.trainer.service.calls import CAT, ESPRESSO, OTHERS, add, finish, uploaded

PHOTOS = {"a.png": CAT, "b.png": ESPRESSO, "c.png": OTHERS[0]}


def start_import(http, study, photos, score=2, **tables):
    """`score` makes each test's table of people a file of its own."""
    tables = {"people": f"person,grit\n{study},1\ny,{score}\n", "favorites": "person,image\ny,b\n", **tables}
    tables["favorites"] += f"{study},b\n"
    files = uploaded(http, {f"{field}.csv": text.encode() for field, text in tables.items()})
    request = {**dict(zip(tables, files, strict=True)), "images": uploaded(http, photos) if photos else []}
    return http.post(f"/studies/{study}:import", json={**request, "replace": True}), request["people"]


def imported(http, study, photos, score=2, **tables):
    """Returns the table of people."""
    response, people = start_import(http, study, photos, score, **tables)
    assert finish(http, response)["error"] == ""
    return people


def curation(http, study):
    pictures = http.get(f"/studies/{study}/pictures").json()["pictures"]
    return {one["name"]: (one["excluded"], one["alt"], one["credit"]) for one in pictures}


def composed(http, study):
    questions = http.get(f"/studies/{study}/questions").json()["questions"]
    return [([picture["name"] for picture in one["pictures"]], one["prompt"]) for one in questions]


def is_stored(http, file):
    return http.get(f"/trainer/files/{file['sha256']}").status_code == 200


def test_a_replaced_study_keeps_its_exclusions_captions_grouping_and_questions(http):
    imported(http, "kept", PHOTOS, captions="image,credit\na,Ada\nb,Bo\n")
    http.patch("/studies/kept/pictures/a.png", json={"alt": "A cat"})
    http.patch("/studies/kept/pictures/c.png", json={"excluded": True})
    http.patch("/studies/kept", json={"grouping": "folder"})
    http.post("/studies/kept/questions", json={"pictures": ["a", "b"], "prompt": "Which?"}).raise_for_status()

    renamed_and_retouched = {"cat.png": CAT, "b.png": OTHERS[1], "c.png": OTHERS[0]}
    imported(http, "kept", renamed_and_retouched, 3, captions="image,credit,alt\ncat,Cy,\n")
    expected = {"cat.png": (False, "A cat", "Cy"), "b.png": (False, "", "Bo"), "c.png": (True, "", "")}
    assert curation(http, "kept") == expected
    assert composed(http, "kept") == [(["cat.png", "b.png"], "Which?")]
    assert http.get("/studies/kept").json()["grouping"] == "folder"

    assert "shows cat.png" in finish(http, start_import(http, "kept", {"b.png": OTHERS[1]})[0])["error"]
    imported(http, "kept", {}, 4, captions="image,alt\nb,A cup\n")
    assert curation(http, "kept") == {**expected, "b.png": (False, "A cup", "Bo")}
    assert composed(http, "kept") == [(["cat.png", "b.png"], "Which?")]


@pytest.mark.parametrize(
    ("study", "photos"),
    [("alone", {}), ("same", PHOTOS), ("more", {"d.png": OTHERS[2]})],
    ids=["alone", "same", "more"],
)
def test_a_credits_table_describes_photos_that_are_already_there(http, study, photos):
    add(http, study, PHOTOS)
    http.patch(f"/studies/{study}/pictures/a.png", json={"alt": "A cat"})
    table, *files = uploaded(http, {"credits.csv": b"image,credit\na.png,Ada\nb.png,Bo\n", **photos})
    job = finish(http, http.post(f"/studies/{study}:addPhotos", json={"files": files, "captions": table}))
    assert job["result"]["captioned"] == "2"
    assert list(curation(http, study).values())[:3] == [(False, "A cat", "Ada"), (False, "", "Bo"), (False, "", "")]


def test_a_picture_is_in_one_composed_question_at_most(http):
    add(http, "poles", PHOTOS)
    first = http.post("/studies/poles/questions", json={"pictures": ["a", "b"]}).json()
    http.post("/studies/poles/questions", json={"pictures": ["b", "a"], "prompt": "Reworded"})
    assert "b.png is already" in http.post("/studies/poles/questions", json={"pictures": ["b", "c"]}).json()["detail"]
    assert composed(http, "poles") == [(["b.png", "a.png"], "Reworded")]
    assert [http.delete(f"/studies/poles/questions/{first['id']}").is_success for _ in range(2)] == [True, False]


def test_a_table_of_people_leaves_the_disk_when_it_is_replaced_or_deleted_though_a_job_is_open(http):
    first = imported(http, "private", PHOTOS)
    second = imported(http, "private", {}, 3)
    assert (is_stored(http, first), is_stored(http, second)) == (False, True)

    only_here = {"e.png": OTHERS[3] + b"\0"}
    add(http, "private", only_here)
    photos = uploaded(http, only_here | PHOTOS)
    job = http.post("/studies:simulate", json={"images": photos, "people": 100_000, "signal": 0.5}).json()
    http.delete("/studies/private").raise_for_status()
    assert not http.get(f"/jobs/{job['id']}").json()["done"]
    http.post(f"/jobs/{job['id']}:cancel")
    assert (is_stored(http, second), is_stored(http, photos[0])) == (False, True)


def test_a_caption_may_name_either_of_two_identical_files(http):
    imported(http, "copied", {**PHOTOS, "copy.png": CAT}, captions="image,credit\ncopy,Ada\n")
    assert curation(http, "copied")["a.png"] == (False, "", "Ada")


def test_deleting_a_study_removes_its_zips_captions_and_refused_tables_but_not_another_studys_photos(http):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as opened:
        opened.writestr("b.png", ESPRESSO)
    sent = uploaded(http, {"photos.zip": archive.getvalue(), "credits.csv": b"image,credit\nb,Zipped\n"})
    finish(http, http.post("/studies/zipped:addPhotos", json={"files": sent[:1], "captions": sent[1]}))
    add(http, "neighbor", PHOTOS)
    response, people = start_import(http, "zipped", PHOTOS, score="high")
    assert "high" in finish(http, response)["error"]
    assert all(is_stored(http, file) for file in [*sent, people])

    http.delete("/studies/zipped").raise_for_status()
    assert not any(is_stored(http, file) for file in [*sent, people])
    assert is_stored(http, {"sha256": http.get("/studies/neighbor/pictures").json()["pictures"][0]["id"]})


def test_a_study_whose_first_import_failed_can_be_deleted_once(http):
    response, people = start_import(http, "unborn", PHOTOS, score="high")
    assert "high" in finish(http, response)["error"]
    assert [http.delete("/studies/unborn").status_code for _ in range(2)] == [204, 404]
    assert not is_stored(http, people)
