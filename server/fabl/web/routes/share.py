"""Turns runs into links, files and tables, and back. Nothing is stored."""

from base64 import b64encode
from collections.abc import Callable
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request
from fastapi.responses import Response
from pydantic import Field

from fabl.documents import text_of
from fabl.errors import InputError, Model
from fabl.homework.files import LearnerFiles, file_versions
from fabl.lab.exports import curves_csv, q_csv
from fabl.lab.gif import MAX_MILLISECONDS, gif_frame
from fabl.lab.lessons.lesson import read_lesson
from fabl.lab.lessons.script import script_of
from fabl.lab.links import MAX_LINK_LENGTH, decode_link, encode_lesson, encode_link
from fabl.lab.saved import SavedRun, read_run, write_run
from fabl.learning.catalogue import Catalogue
from fabl.runtime.job import Job
from fabl.web.jobs import BriefJobResponse, JobResponse
from fabl.web.routes.mazes import Body

# A QR code could hold twice as much, but a phone could not read it from a projector.
MAX_QR_BYTES = 1500

router = APIRouter()


async def _learner_files(request: Request) -> LearnerFiles:
    files: LearnerFiles = request.app.state.learner_files
    return files


Files = Annotated[LearnerFiles, Depends(_learner_files)]


class Link(Model):
    fragment: str


class MadeLink(Link):
    fits: bool
    """Whether it is short enough to hand out."""


class Address(Model):
    url: Annotated[str, Field(max_length=2 * MAX_LINK_LENGTH)]


class Code(Model):
    image: str | None
    """An SVG as a data URL, or None if the address is too long."""


@router.post("/api/links")
def make_link(saved: SavedRun, files: Files) -> MadeLink:
    fragment = encode_link(saved, files.catalogue())
    return MadeLink(fragment=fragment, fits=len(fragment) <= MAX_LINK_LENGTH)


@router.post("/api/links/read")
def read_link(link: Link, files: Files) -> SavedRun:
    return decode_link(link.fragment, files.catalogue_for)


@router.post("/api/links/qr")
def make_code(address: Address) -> Code:
    import segno

    if len(address.url.encode()) > MAX_QR_BYTES:
        return Code(image=None)
    return Code(image=segno.make_qr(address.url, error="L").svg_data_uri(light="white", omitsize=True))


@router.post("/api/runs/file")
def make_file(saved: SavedRun, files: Files) -> Response:
    return Response(write_run(saved, files.catalogue()), media_type="application/json")


@router.post("/api/runs/q")
def export_q(saved: SavedRun, files: Files) -> JobResponse:
    return _table(q_csv, saved, files)


@router.post("/api/runs/curves")
def export_curves(saved: SavedRun, files: Files) -> JobResponse:
    return _table(curves_csv, saved, files)


@router.post("/api/gif/frame")
def encode_frame(
    pixels: Body, width: int, height: int, milliseconds: Annotated[int, Query(ge=20, le=MAX_MILLISECONDS)], first: bool
) -> Response:
    """The next part of a GIF, in Base64."""
    frame = (pixels, width, height, milliseconds, first)

    def encode(job: Job) -> str:
        with job.turn():
            return b64encode(gif_frame(*frame)).decode()

    return BriefJobResponse(encode, frame)


@router.post("/api/files/read")
def read_file(file: Body, files: Files) -> Response:
    """A run's or a lesson's file, as the link that opens it."""
    return BriefJobResponse(lambda _: Link(fragment=_fragment_of(file, files)), file, file_versions(files.catalogue()))


def _table(write: Callable[[SavedRun, Catalogue, Job], str], saved: SavedRun, files: LearnerFiles) -> JobResponse:
    if saved.recipe.has_own_rule and not files.carried.allows(saved.recipe.code):
        raise InputError("The code of My own rule is not running, so this race has no table. Press Run first.")
    catalogue = files.catalogue_for(saved.recipe)
    return JobResponse(partial(write, saved, catalogue), saved, file_versions(catalogue))


def _fragment_of(file: bytes, files: LearnerFiles) -> str:
    if text_of(file, "replace").lstrip().startswith("{"):
        return encode_link(read_run(file, files.catalogue_for), files.catalogue())
    # So that every mistake is reported where the file was picked.
    script_of(read_lesson(file), files.catalogue())
    return encode_lesson(file)
