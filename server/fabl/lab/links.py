"""A saved run as the fragment of an address: `run=1.` and then its JSON, deflated, in URL-safe Base64.

A lesson's file is packed alike, after `lesson=1.`.
"""

import base64
import re
import zlib
from collections.abc import Callable
from urllib.parse import unquote

from fabl.errors import InputError
from fabl.lab.lessons.lesson import bundled_lesson
from fabl.lab.saved import MAX_RUN_BYTES, SavedRun, read_run, write_run
from fabl.learning.catalogue import LEARNERS, Catalogue
from fabl.race.recipe import CurrentCatalogue, built_in_catalogue
from fabl.wording import too_new

__all__ = ["MAX_LINK_LENGTH", "SavedRun", "decode_lesson", "decode_link", "encode_lesson", "encode_link"]

VERSION = 1
MAX_LINK_LENGTH = 8000
"""A longer link opens all the same, but mail and course pages may cut it, so the page offers a file."""

# Deflate's preset dictionary. It halves a link, and makes its QR code easier to read.
# Changing a byte breaks every link.
_WORDS = (
    b'"monte-carlo""fabl-distance""fabl-steps""fabl-shortest""expected-sarsa""sarsa-lambda""q-lambda""dyna-q"'
    b'"prioritized-sweeping""value-iteration""policy-iteration""evaluation_sweeps":10"recheck":100,"planning_steps":5,'
    b'"lambda":0.9,"traces":"replacing","first_visit":false,"softmax""oldest""wedges""visits""episodes""playback"true'
    b'{"kind":"tune","at":[{"kind":"forget","at":[],"pane":0,"action":{"kind":"drive","at":[0,0,0],"driver":"hand"},'
    b'{"kind":"walk","at":[],"moves":"{"kind":"edit","at":[],"cells":[[,"#"]],"thin":[],"rewards":[],"rules":null},'
    b'{"format":"fabl-run","version":1,"recipe":{"version":1,"maze":{"grid":["S.......","########","#.#.#.#G"],'
    b'"thin":[],"rewards":[],"rules":{"step_reward":0.0,"goal_reward":1.0,"hole_reward":0.0,"cliff_reward":-100.0,'
    b'"slip":0.0,"bump":false},"name":"","note":"A maze with the route","settings":{}},"panes":['
    b'{"learner":"q-learning",'
    b'"settings":{"alpha":0.5,"gamma":0.95,"epsilon":0.1,"exploration":"epsilon-greedy","epsilon_decay":1.0,'
    b'"temperature":0.01,"initial_value":0.0,"backtrack":false,"backtrack_margin":0.0,"backtrack_limit":64,'
    b'"backtrack_order":"newest","max_steps":30000},"chosen":[]},{"learner":"fabl","settings":{"alpha":0.01,'
    b'"chosen":[]}],"seed":1,"changes":[],"episodes":1000},"moment":[0,0,0],"furthest":null,"view":{"fill":"heat",'
    b'"arrows":"auto","route":true,"trail":true,"workings":true,"truth":false,"measure":"steps","clock":"steps",'
    b'"speed":250.0,"cell":null,"why":null,"camera":{"zoom":1.0,"row":0.0,"col":0.0}},"caption":"","controls":"all"}'
)
_DAMAGED = "It is damaged or cut short. Ask for it again, and copy all of it."


def encode_link(saved: SavedRun, catalogue: Catalogue = LEARNERS) -> str:
    """The fragment, without its `#`."""
    return _pack("run", write_run(saved, catalogue))


def encode_lesson(file: bytes) -> str:
    return _pack("lesson", file)


def decode_link(fragment: str, current_catalogue: CurrentCatalogue = built_in_catalogue) -> SavedRun:
    """Takes the fragment, or a whole link. Line breaks that mail has put in do no harm."""
    return read_run(_unpack("run", fragment), current_catalogue)


def decode_lesson(fragment: str, file_of: Callable[[str], bytes] = bundled_lesson) -> bytes:
    """The lesson's file. The link to a bundled lesson, or to a course's, just names it."""
    named = re.match(r"lesson=(course/[\w-]+|[a-z][a-z-]*)", _tidied(fragment))
    return file_of(named[1]) if named else _unpack("lesson", fragment)


def _tidied(fragment: str) -> str:
    return "".join(unquote(fragment).rpartition("#")[2].split())


def _pack(kind: str, data: bytes) -> str:
    deflater = zlib.compressobj(9, zdict=_WORDS)
    text = base64.urlsafe_b64encode(deflater.compress(data) + deflater.flush()).decode().rstrip("=")
    # Chat programs take a final - or _ for punctuation. Whatever follows the deflated data is ignored.
    return f"{kind}={VERSION}.{text}{'' if text[-1].isalnum() else 'A'}"


def _unpack(kind: str, fragment: str) -> bytes:
    found = re.match(rf"{kind}=(\d{{1,9}})\.([\w-]*)", _tidied(fragment), re.ASCII)
    if not found:
        raise InputError(_DAMAGED)
    if int(found[1]) > VERSION:
        raise InputError(too_new("It", int(found[1])))
    inflater = zlib.decompressobj(zdict=_WORDS)
    try:
        packed = base64.urlsafe_b64decode(found[2] + "A" * (-len(found[2]) % 4))
        data = inflater.decompress(packed, MAX_RUN_BYTES + 1)
    except zlib.error:
        raise InputError(_DAMAGED) from None
    if not inflater.eof and len(data) <= MAX_RUN_BYTES:
        raise InputError(_DAMAGED)
    return data
