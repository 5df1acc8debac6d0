"""What the Othello page may ask of a server, apart from a race. docs/othello.md states these."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from fabl.chance import MAX_SEED
from fabl.errors import InputError
from fabl.othello.settings import Settings
from fabl.wording import Name, must_be, number_between

# Stepping back replays from the start, which at this length usually takes under half a second.
WATCHED_MOVES = 200_000
TRAINED_MOVES = 5_000_000
TRAINING_MIB = 64
# Oldest first, each return may add a line of flags.
RETURNS = 256


def _check_returns(given: object) -> object:
    """Before the settings' own check, which would quote the higher limit of the command line."""
    limit = given.get("limit") if isinstance(given, dict) else getattr(given, "limit", None)
    if limit is not None and limit not in range(RETURNS + 1):
        raise InputError(Name("limit", "Limit"), must_be(number_between(0, RETURNS, whole=True), limit))
    return given


PageSettings = Annotated[Settings, BeforeValidator(_check_returns)]
Seed = Annotated[int, Field(ge=0, le=MAX_SEED)]
