"""The addresses that a researcher lists: sites and apps that may embed a quiz, and where respondents go at the end."""

import re

from pictrait.runtime.errors import InvalidInputError

_MAX_LENGTH = 2000
# Schemes that are no app's own: they run code, hold a document, or reach into the browser, the device or the network.
_REFUSED_SCHEMES = (
    "javascript|vbscript|livescript|data|blob|filesystem|about|view-source|jar|resource|chrome[a-z-]*|edge|devtools|"
    "[a-z-]+-extension|file|content|intent|android-app|shell|search-ms|ms-[a-z-]+|smb|s?ftps?|wss?"
)
_HOST = r"(?:[a-z0-9_.-]{1,253}|\[[0-9a-f:]{2,45}\])(?::[0-9]{1,5})?"
_WEB = rf"https?://{_HOST}"
_APP = rf"(?!(?:https?|{_REFUSED_SCHEMES}):)[a-z][a-z0-9+.-]{{0,99}}://(?:{_HOST})?"
_ORIGIN = re.compile(rf"{_WEB}|{_APP}")
# The host is plain and ends before any placeholder, so a participant id cannot choose the site.
_REDIRECT = re.compile(rf"(?:{_WEB}|{_APP})(?:[/?#][!-~]{{0,{_MAX_LENGTH}}})?", re.IGNORECASE | re.ASCII)
_USUAL_PORT = re.compile(r"^(http://.*):80$|^(https://.*):443$")
_LAST_SLASH = re.compile(r"(?<![:/])/$")


def checked_origin(origin: str) -> str:
    """As a browser writes it."""
    plain = _USUAL_PORT.sub(r"\1\2", _LAST_SLASH.sub("", origin.strip().lower()))
    if plain != "*" and not _ORIGIN.fullmatch(plain):
        raise InvalidInputError(
            f'allowed_origins: "{origin[:80]}" is not an origin. Give a scheme and a host with no path, such as '
            '"https://example.org" or "capacitor://localhost", or "*" for any site.'
        )
    return plain


def check_redirect(url: str) -> None:
    if not _REDIRECT.fullmatch(url):
        raise InvalidInputError(
            f'redirect_urls: "{url[:80]}" is not a web address or an app\'s. Give a whole one, without spaces, that '
            "starts with https:// or with your app's own scheme, such as myapp://."
        )
