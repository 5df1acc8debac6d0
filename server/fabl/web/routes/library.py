"""The library of mazes: its file, and the owner's copy on disk."""

import logging
import sqlite3

from fastapi import APIRouter, Request

from fabl.errors import Model
from fabl.lab.library import EntryId, Library, Time, read_library
from fabl.web.library.disk_copy import Change, Holdings, exchange, library_folder
from fabl.web.routes.mazes import Body

router = APIRouter(prefix="/api/library")


class Offer(Model):
    known: dict[EntryId, Time]
    changes: dict[EntryId, Change]


class Copy(Model):
    folder: str | None = None
    """None for a visitor."""
    holdings: Holdings | None = None
    """None if the folder cannot be used."""


@router.post("/read")
def read_file(body: Body) -> Library:
    return read_library(body)


@router.post("/copy")
def update_copy(offer: Offer, request: Request) -> Copy:
    from fabl.web.library.owner import is_owner  # it needs psutil, which a browser lacks

    folder = library_folder()
    if folder is None or not is_owner(request):
        return Copy()
    try:
        return Copy(folder=str(folder), holdings=exchange(folder, offer.known, offer.changes))
    except (OSError, sqlite3.Error) as error:
        logging.getLogger(__name__).warning("The library cannot be kept in %s: %s", folder, error)
        return Copy(folder=str(folder))
