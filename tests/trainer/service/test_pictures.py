import io

import httpx
import pytest
from PIL import Image

from tests.trainer.service.calls import CAT, ESPRESSO, OTHERS, add, finish, uploaded
from tests.trainer.studies.test_archives import zipped


def every(http, path, **query):
    token = ""
    while True:
        page = http.get(path, params={**query, "page_size": 2, "page_token": token}).raise_for_status().json()
        yield from page[path.rpartition("/")[2]]
        if not (token := page["next_page_token"]):
            return


def names(http, study, **query):
    return [picture["name"] for picture in every(http, f"/studies/{study}/pictures", **query)]


@pytest.fixture(scope="module")
def first(http):
    inside = {"../pets/cat.png": CAT, "pets/copy.png": CAT, "cup.png": ESPRESSO, "bad.jpg": b"no", ".DS_Store": b""}
    return add(http, "own", {"all.zip": zipped(inside), "one.png": OTHERS[0], "notes.txt": b"hello"})["result"]


def test_a_zip_adds_its_photos_and_names_the_one_that_cannot_be_read(http, first):
    assert (first["added"], first["duplicates"], first["unreadable"]) == ("3", "1", "1")
    assert "bad.jpg" in first["notes"]
    assert names(http, "own") == ["cup.png", "pets/cat.png", "one.png"]


def test_another_photo_of_a_taken_name_is_kept_under_a_new_one(http):
    add(http, "twice", {"a.png": CAT})
    result = add(http, "twice", {"a.png": ESPRESSO, "b.png": CAT})["result"]
    assert (result["added"], result["duplicates"], names(http, "twice")) == ("1", "1", ["a.png", "a (2).png"])


def test_only_unreadable_photos_make_no_study(http):
    assert "bad.jpg" in add(http, "none", {"bad.jpg": b"no"})["error"]
    assert http.get("/studies/none").status_code == 404


def test_a_gallery_groups_by_concept_or_by_folder_and_counts_what_is_excluded(http, first):
    (espresso,) = (one for one in every(http, "/studies/own/concepts") if one["name"] == "espresso")
    assert names(http, "own", concept=espresso["id"]) == ["cup.png"]
    http.patch("/studies/own/pictures/cup.png", json={"alt": "<b>A cup</b>", "credit": "=me"})
    changed = http.patch("/studies/own/pictures/cup.png", json={"excluded": True}).json()
    assert (changed["alt"], changed["credit"], changed["excluded"]) == ("<b>A cup</b>", "=me", True)
    assert http.patch("/studies/own", json={"grouping": "folder"}).json()["excluded_images"] == 1
    folders = [(one["name"], one["pictures"], one["excluded"]) for one in every(http, "/studies/own/concepts")]
    assert folders == [("top folder", 2, 1), ("pets", 1, 0)]
    assert http.get("/studies/own/pictures", params={"concept": "espresso"}).status_code == 404
    assert names(http, "own", concept="folder:pets") == ["pets/cat.png"]


def test_pictures_are_found_by_words_and_excluded_together_or_not_at_all(http):
    add(http, "many", {"one.png": CAT, "100%.png": ESPRESSO, "three.png": OTHERS[0]})
    http.patch("/studies/many/pictures/three.png", json={"credit": "Ada Lovelace"})
    found = {words: names(http, "many", search=words) for words in ("%", "Espresso", "lovelace ada", "ada espresso")}
    assert found == {"%": ["100%.png"], "Espresso": ["100%.png"], "lovelace ada": ["three.png"], "ada espresso": []}

    def exclude(*pictures, **fields):
        return http.post("/studies/many/pictures:exclude", json={"pictures": pictures, **fields})

    assert (exclude("one.png", "gone.png").status_code, names(http, "many", excluded=True)) == (404, [])
    exclude("one.png", "three.png")
    assert names(http, "many", excluded=False) == ["100%.png"]
    exclude("one.png", undo=True)
    assert names(http, "many", excluded=True) == ["three.png"]
    assert http.get("/studies/many/pictures", params={"excluded": False, "page_size": 1}).json()["total_size"] == 2


def test_a_concept_is_usable_while_it_has_five_included_pictures(http):
    def resaved(quality):
        Image.open(io.BytesIO(ESPRESSO)).convert("RGB").save(file := io.BytesIO(), "JPEG", quality=quality)
        return file.getvalue()

    add(http, "cups", {"cat.png": CAT} | {f"{quality}.jpg": resaved(quality) for quality in range(90, 95)})
    assert [one["label"] for one in every(http, "/studies/cups/concepts", usable=True)] == ["espresso"]
    http.patch("/studies/cups/pictures/90.jpg", json={"excluded": True})
    assert list(every(http, "/studies/cups/concepts", usable=True)) == []


def test_a_thumbnail_is_small_and_needs_a_key(http, first):
    path = f"/studies/own/pictures/{next(every(http, '/studies/own/pictures'))['id']}/thumbnail"
    image = Image.open(io.BytesIO(http.get(path).content))
    assert (image.format, max(image.size)) == ("WEBP", 320)
    assert max(Image.open(io.BytesIO(http.get(path, params={"large": True}).content)).size) > 320
    assert httpx.get(f"{http.base_url}{path[1:]}").status_code == 401
    assert http.get("/studies/own/pictures/gone.png/thumbnail").status_code == 404


def test_people_join_a_study_of_photos_without_losing_its_edits_and_photos_never_replace_it_unasked(http):
    assert http.post("/studies", json={"study": "grown"}).json()["images"] == 0
    add(http, "grown", {"a.png": CAT, "b.png": ESPRESSO})
    http.patch("/studies/grown/pictures/a.png", json={"alt": "A cat"})
    tables = {"p.csv": b"person,grit,land\nx,1,Peru\ny,2,Chad\n", "f.csv": b"person,image\nx,a\ny,b\n", "c.png": CAT}
    people, favorites, photo = uploaded(http, tables)
    request = {"people": people, "favorites": favorites, "covariates": ["land"]}
    assert http.post("/studies/grown:import", json={**request, "images": [photo]}).status_code == 409
    assert finish(http, http.post("/studies/grown:import", json=request))["state"] == "succeeded"
    add(http, "grown", {"c.png": OTHERS[1]})
    study = http.get("/studies/grown").json()
    assert (study["people"], study["images"], study["covariates"]) == (2, 3, ["land"])
    assert next(every(http, "/studies/grown/pictures"))["alt"] == "A cat"
    assert http.post("/studies", json={"study": "grown"}).status_code == 409


def test_a_study_knows_its_calibration_of_composed_questions_and_notices_its_deletion(http, first):
    design = {"questions": [{"pictures": ["cat", "one"], "prompt": "Which is more like you?"}], "format": "pick-one"}
    made = finish(http, http.post("/studies/own/calibrations", json={"design": design}))["result"]
    (form, *_) = http.get(f"/quizzes/{made['quiz']}/versions/1").json()["content"]["forms"]
    assert [(one["prompt"], len(one["options"])) for one in form["questions"]] == [("Which is more like you?", 2)]
    assert [one["quiz"] for one in http.get("/studies/own").json()["calibrations"]] == ["own-calibration"]
    assert "no people yet" in finish(http, http.post("/studies/own:buildQuiz"))["error"]
    assert "that was built" in finish(http, http.post("/quizzes/own-calibration/evaluations"))["error"]
    assert http.get("/quizzes/own-calibration/evaluations").json()["evaluations"] == []
    http.delete("/quizzes/own-calibration").raise_for_status()
    assert "deleted" in http.get("/studies/own/progress").json()["notes"][0]
