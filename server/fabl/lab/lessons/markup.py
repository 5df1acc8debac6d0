"""Text as a tree of elements that a page builds. No text is ever read as HTML."""

import re
from typing import Self

from pydantic import model_validator

from fabl.errors import InputError, Model

MATHS_PARTS = {
    **dict.fromkeys(("mi", "mn", "mo", "mtext", "mspace", "msqrt", "mstyle", "mphantom", "mtable", "mtr", "mtd")),
    **dict.fromkeys(("mfrac", "mroot", "msub", "msup", "munder", "mover"), 2),
    **dict.fromkeys(("msubsup", "munderover"), 3),
}
"""The elements of a formula, and how many parts each needs, if that is fixed."""
MATHS_ATTRIBUTES = (
    *("accent", "columnalign", "displaystyle", "fence", "form", "linethickness", "mathvariant", "movablelimits"),
    *("lspace", "rspace", "width", "minsize", "maxsize", "stretchy"),
)
_TAGS = {*MATHS_PARTS, "math", "mrow", "span", "b"}
_ELSEWHERE = re.compile(r"https?://[^/]|mailto:", re.IGNORECASE)
_IN_THE_LAB = re.compile(r"(\./)?(#(lesson|run)=|(experiments|othello|lessons)(#|$))|\./$")
# How the parts of a formula are joined on one line.
_JOINTS = {"mfrac": "/", "msub": "_", "msup": "^", "msubsup": "_^"}


class Markup(Model):
    """It is checked, because a lecturer's page passes it on to a class."""

    tag: str
    attributes: dict[str, str] = {}  # noqa: RUF012
    children: list["Markup | str"]

    @model_validator(mode="after")
    def _is_allowed(self) -> Self:
        if self.tag == "a":
            allowed = self.attributes == link_attributes(self.attributes.get("href", ""))
        else:
            allowed = self.tag in _TAGS and all(name in MATHS_ATTRIBUTES for name in self.attributes)
        if not allowed:
            raise InputError("A text may hold only bold words, links and formulas.")
        return self


Text = Markup | str


def link_attributes(address: str) -> dict[str, str] | None:
    """None if a text may not link there."""
    if _ELSEWHERE.match(address):
        return {"href": address, "target": "_blank", "rel": "noreferrer"}
    return {"href": address} if _IN_THE_LAB.match(address) else None


def words_of(text: Text) -> str:
    """Without its elements, as for a table."""
    if isinstance(text, str):
        return text
    parts = [words_of(child) for child in text.children]
    if not (joints := _JOINTS.get(text.tag)):
        return f"√({''.join(parts)})" if text.tag == "msqrt" else "".join(parts)
    grouped = [part if re.fullmatch(r"[\w.]*", part) else f"({part})" for part in parts]
    return "".join(joint + part for joint, part in zip(["", *joints], grouped, strict=False))
