"""The address of a lab, as a user gives it."""

import re
from urllib.parse import SplitResult, urlsplit

from fabl.errors import InputError

DEFAULT_PORT = 8000
OWN_LAB = f"http://127.0.0.1:{DEFAULT_PORT}/"
"""Where `fabl serve` usually is."""
_SITE_PAGE = re.compile(r"/(index|experiments|othello|lessons)\.html/$")


def read_url(flag: str, text: str) -> SplitResult:
    try:
        url = urlsplit(text.strip())
    except ValueError:
        url = urlsplit("")
    if url.scheme not in ("http", "https") or not url.hostname:
        raise InputError(f"{flag} needs a whole address, such as https://example.edu/lab/, but it is {text!r}.")
    return url._replace(path=url.path.rstrip("/") + "/", query="", fragment="")


def read_site_url(text: str, flag: str = "--site-url") -> str:
    """The site's folder, which is its Race page. The address of any of its pages will do."""
    url = read_url(flag, text)
    return url._replace(path=_SITE_PAGE.sub("/", url.path)).geturl()
