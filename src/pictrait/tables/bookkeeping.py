"""The columns that survey tools, data frames and spreadsheets put beside the data."""

import re

import numpy as np

from pictrait.tables.survey_exports import is_survey_record
from pictrait.tables.table import Table, header_key, words_of

_WHO = "user|worker|subject|participant|person|respondent|case|record"
_UNIT = r"( ?\(?(in )?(s|ms|sec|secs|seconds|min|minutes)\)?)?"
# Matched against the whole name, since "future time" and "wellbeing index" are traits.
_NAMES = {
    "ids": rf"({_WHO}) ?(id|no|nr|num|number|code|#)?|(response|session|submission)id|code|id .*",
    "row numbers": r"index|idx|row( ?(id|no|nr|num|number|name|names))?|no|nr|num|number|#|serial|unnamed: \d+|\.+\d+",
    "places": r"(.* )?(zip|zip ?code|post(al)? ?code|plz)|(location ?)?(latitude|longitude)|lat|lon|lng"
    r"|(tele)?phone( ?(no|number))?",
    "dates or times": r"(.* )?(datetime|time ?stamp)|(birth ?)?date|date of .*|datum|fecha|dob|time( ?taken)?"
    r"|(start|end|completion|finish|submit) ?(date|time)|(created|updated|submitted|started|completed)( ?(at|on))?"
    rf"|(duration|time ?elapsed|(.*[ .])?rt|(response|reaction) ?time){_UNIT}",
    "survey records": r"wave|session|batch|consent|filter \$"
    r"|.+[ .]((first|last)[ .]click|page[ .]submit|click[ .]count)",
    "trial records": r"fold|(trial|block) ?(index|no|nr|num|number)?",
}
_ID_ENDING = re.compile(r"(^| )(id|pid|uid)$")
# Spreadsheets count days from 1900: these are the years 2009 to 2050, and no study runs for six of them.
_SERIAL_DATES, _STUDY_DAYS = (40_000, 55_000), 2200


def bookkeeping_in(table: Table, column: int) -> str:
    """What a column of numbers holds in place of measurements, such as "ids"; empty if it may hold measurements."""
    return bookkeeping_by_name(table, column) or _by_values(table, column)


def bookkeeping_by_name(table: Table, column: int) -> str:
    name = table.header[column]
    key = header_key(name).rstrip(".")
    if kind := next((kind for kind, names in _NAMES.items() if re.fullmatch(names, key)), ""):
        return kind
    if _ID_ENDING.search(words_of(name)):
        return "ids"
    return "survey records" if is_survey_record(table, column) else ""


def _by_values(table: Table, column: int) -> str:
    if any(re.fullmatch(r"0\d{2,}", text) for text in table.distinct(column)[0]):
        return "ids"
    values = table.rough_numbers(column)
    # R calls the row names of a file that it wrote X, and after subsetting they have gaps.
    named_by_r = all(re.fullmatch(r"(X(\.\d+)?)?", name) for name in table.header[: column + 1])
    if named_by_r and not (values % 1).any() and len(np.unique(values)) == len(values):
        return "row numbers"
    # A few scores can count up by chance.
    if len(values) >= (20 if column else 2) and values[0] in (0, 1) and (np.diff(values) == 1).all():
        return "row numbers"
    if not len(values := values[~np.isnan(values)]):
        return ""
    low, high = values.min(), values.max()
    if _SERIAL_DATES[0] <= low and high <= min(_SERIAL_DATES[1], low + _STUDY_DAYS):
        return "dates or times"
    if low >= 1e6 and len(f"{low:.0f}") == len(f"{high:.0f}") and not (values % 1).any():
        return "ids or timestamps"
    return ""
