"""The judgments that Pictrait does not learn to make from a face."""

import re

from pictrait.tables.table import words_of

_WORDS = {
    "race": r"race|(multi|bi)?racial\w*|ethnic\w*|asian|black|white|hispanic|latin[oaxe]|caucasian|african|arab(ic)?"
    r"|middle ?eastern|native|indigenous|islander|(afro|euro)centric\w*|skin ?(colou?r|tone)|(multi|other) ?prob"
    r"|chinese|indian|japanese|korean|mexican|european|nationalit(y|ies)|ancestry|caste|(bi)?poc|of colou?r|minority",
    "sexual orientation": r"gay\w*|lesbian|straight|queer|lgbt\w*|(homo|hetero|bi)sexual\w*|sexuality"
    r"|sex(ual)? ?(orientation|pref\w*)",
    "politics": r"politic\w*|liberal\w*|conservat\w+|democrat\w*|republican|(left|right) ?wing\w*|ideolog\w+"
    r"|^party$|party ?(affil\w*|id|identi\w+|member\w*|pref\w*)|partisan\w*"
    r"|left ?(vs |or |to )?right|right ?left|(left|right)(ist| ?lean\w*)|vot(e|ed|er|ing)|trump|biden|obama|maga|gop"
    r"|tory|socialis[tm]|communis[tm]|libertarian",
    "religion": r"religio\w+|faith|godly|devout|pious|muslim|islam\w*|christian(ity)?|catholic\w*|protestant|jew(ish)?"
    r"|judaism|hindu(ism)?|buddhis[tm]|sikh|atheis[tm]",
}
_PREFIX = "(non|not|anti|pro|is|looks)?"


def sensitive_topic(attribute: str) -> str | None:
    """The topic that a column's name belongs to, if any. It goes by English words, so it is no guarantee."""
    words = words_of(attribute)
    return next(
        (topic for topic, stems in _WORDS.items() if re.search(rf"\b{_PREFIX}({stems})(s|ness)?\b", words)), None
    )
