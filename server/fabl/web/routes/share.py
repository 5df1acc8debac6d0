"""Turns runs into links and files, and back. Nothing is stored."""

from fastapi import APIRouter

from fabl.errors import Model
from fabl.lab.links import MAX_LINK_LENGTH, decode_link, encode_link
from fabl.lab.saved import SavedRun

router = APIRouter()


class Link(Model):
    fragment: str


class MadeLink(Link):
    fits: bool
    """Whether it is short enough to hand out."""


@router.post("/api/links")
def make_link(saved: SavedRun) -> MadeLink:
    fragment = encode_link(saved)
    return MadeLink(fragment=fragment, fits=len(fragment) <= MAX_LINK_LENGTH)


@router.post("/api/links/read")
def read_link(link: Link) -> SavedRun:
    return decode_link(link.fragment)
