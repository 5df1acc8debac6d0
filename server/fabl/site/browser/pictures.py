"""Takes Pillow's place: the browser decodes a picture. The other side is static/js/engine/pictures.js.

The browser answers later, and a route cannot wait. So a route that meets a picture is left, and then begun again.
"""

import asyncio
import itertools
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

import numpy as np

from fabl.errors import InputError
from fabl.maze.formats.pictures import decoding
from fabl.maze.formats.reading import Picture
from fabl.runtime.pool import Result
from fabl.site.browser.picture_files import prepare

AskBrowser = Callable[[int, bytes, int, int, int, int], None]
"""Takes a number for the answer, and then the arguments of `decodePicture`."""

_FAILURES = {"file": decoding.DAMAGED, "canvas": "The browser has too little memory for a picture of this size."}


class _NotDecoded(Exception):
    """Its argument is the file."""


class Pictures:
    def __init__(self, ask: AskBrowser) -> None:
        self._ask, self._numbers = ask, itertools.count()
        self._awaited: dict[int, asyncio.Future[dict[str, Any]]] = {}
        self._at_hand: dict[bytes, decoding.Decoded] = {}

    def decode(self, file: bytes) -> decoding.Decoded:
        if file not in self._at_hand:
            raise _NotDecoded(file)
        return self._at_hand.pop(file)

    async def run(self, run: Callable[[Callable[[], Result]], Awaitable[Result]], work: Callable[[], Result]) -> Result:
        """Runs work that may `decode` one picture."""
        try:
            return await run(work)
        except _NotDecoded as error:
            (file,) = error.args
        return await run(partial(self._with_picture, file, await self._decoded(file), work))

    def hear(self, number: int, answer: dict[str, Any]) -> None:
        if not (awaited := self._awaited.pop(number)).cancelled():
            awaited.set_result(answer)

    def _with_picture(self, file: bytes, decoded: decoding.Decoded, work: Callable[[], Result]) -> Result:
        self._at_hand = {file: decoded}
        return work()

    async def _decoded(self, file: bytes) -> decoding.Decoded:
        prepared = prepare(file, format := decoding.format_of(file))
        scale, number = decoding.working_scale(prepared.width, prepared.height), next(self._numbers)
        self._awaited[number] = asyncio.get_running_loop().create_future()
        self._ask(number, prepared.file, prepared.orientation, scale, decoding.STRIP_ROWS, decoding.PREVIEW_SIDE)
        answer = await self._awaited[number]
        if "failed" in answer:
            raise InputError(_FAILURES[answer["failed"]])
        width, height = answer["width"], answer["height"]
        strips = [np.frombuffer(strip, np.uint8).reshape(-1, -(-width // scale), 4) for strip in answer["strips"]]
        paper = decoding.paper_for(strips)
        picture = Picture(width=width, height=height, preview=decoding.preview_of(bytes(answer["previews"][paper])))
        return decoding.Decoded(decoding.on_paper(strips, paper), scale, format, prepared.hint, picture)
