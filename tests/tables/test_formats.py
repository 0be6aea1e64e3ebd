"""Code pages, SPSS and Stata, and footers."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from pictrait.runtime.errors import InvalidInputError, TooLargeError
from pictrait.tables.reading import read_table


@pytest.mark.parametrize(
    ("encoding", "trait"),
    [
        ("cp1251", "Добросовестность"),
        ("cp932", "協調性"),
        ("gbk", "宜人性"),
        ("cp949", "외향성"),
        ("cp874", "บุคลิกภาพ"),
        ("cp1250", "Ugodowość"),
        ("cp1252", "Größe"),
        ("cp1252", "Extroversão"),
        ("utf-8", "\N{MINUS SIGN}2"),
    ],
)
def test_any_code_page_reads_and_a_guess_is_named(encoding, trait):
    table = read_table(f"person,{trait}\na,1\nb,2\n".encode(encoding), "t")
    assert table.header == ["person", trait]
    assert any("encoding was guessed" in note for note in table.notes) == (encoding != "utf-8")


def test_an_error_about_guessed_letters_names_the_encoding():
    with pytest.raises(InvalidInputError, match="guessed to be windows-1251"):
        read_table("person,Добросовестность\na,1\n".encode("cp1251"), "t").numbers("grit")


@pytest.fixture(params=["sav", "zsav", "dta", "old dta"])
def statistics_file(request, tmp_path):
    path = tmp_path / "file"
    frame = pd.DataFrame({"person": ["007", "José", "c", "d"], "grit": [2.9, 9, -1, 4]})
    if request.param.endswith("sav"):
        missing = {"grit": [9, {"lo": -5, "hi": -1}]}
        pyreadstat.write_sav(frame, path, compress=request.param == "zsav", missing_ranges=missing)
    elif request.param == "dta":
        frame["grit"] = [2.9, "a", None, 4.0]
        pyreadstat.write_dta(frame, path, missing_user_values={"grit": ["a"]})
    else:
        frame["grit"] = np.array([2.9, np.nan, np.nan, 4], np.float32)
        frame.to_stata(path, write_index=False, version=114)
    return path.read_bytes()


def test_spss_and_stata_files_read_with_their_declared_missing_values(statistics_file):
    table = read_table(statistics_file, "t", expect=["person"])
    assert table.text("person") == ["007", "José", "c", "d"]
    np.testing.assert_array_equal(table.numbers("grit"), [2.9, np.nan, np.nan, 4])


def test_one_that_is_cut_short_is_refused(statistics_file):
    with pytest.raises(InvalidInputError, match="damaged"):
        read_table(statistics_file[: len(statistics_file) // 2], "t")


def test_damage_that_crashes_the_library_ends_only_the_reading(tmp_path):
    pyreadstat.write_sav(pd.DataFrame({"person": ["longer than eight"], "grit": [1.0]}), tmp_path / "file")
    continuation_record = b"\x02\0\0\0\xff\xff\xff\xff"
    damaged = (tmp_path / "file").read_bytes().replace(continuation_record, continuation_record[:-1] + b"\0", 1)
    with pytest.raises(InvalidInputError, match="damaged"):
        read_table(damaged, "t")


def test_the_limit_is_on_their_unpacked_size(tmp_path):
    pyreadstat.write_sav(pd.DataFrame({"a": np.ones(20_000)}), tmp_path / "file", compress=True)
    with pytest.raises(TooLargeError):
        read_table((tmp_path / "file").read_bytes(), "t", max_bytes=20_000)


@pytest.mark.parametrize(
    ("footer", "kept"),
    [
        ("M,2.33,5.00|SD,1.53,1.00", ""),
        ("M,2.3,5", ""),
        ("N,3,3|Min,1,4|Max,4,6", ""),
        ("M,4,6", "M"),
        ("M,4,6|N,1,2", "MN"),
    ],
)
def test_a_footer_is_told_from_initials_by_its_numbers(footer, kept):
    table = read_table(f"rater,x,y|a,1,4|b,2,5|c,4,6|{footer}".replace("|", "\n").encode(), "t")
    assert table.text("rater") == list("abc" + kept)
    assert len(table.notes) == (not kept)
