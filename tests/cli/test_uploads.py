from PIL import Image

from tests.e2e.command import Command


def test_a_dangling_link_among_photos_is_named_and_the_rest_go_on(tmp_path):
    (tmp_path / "photos").mkdir()
    Image.new("RGB", (64, 64), "teal").save(tmp_path / "photos/plain.jpg")
    (tmp_path / "photos/gone.jpg").symlink_to("nowhere.jpg")
    restyle = ("images", "restyle", "--images", tmp_path / "photos", "--styles", 2, "--out", tmp_path / "out")
    assert "gone.jpg" in Command(tmp_path / "home")(*restyle).stderr
    assert len(list((tmp_path / "out").rglob("*.jpg"))) == 2
