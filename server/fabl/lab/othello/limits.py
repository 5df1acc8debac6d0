"""What the Othello page may ask of a server. docs/othello.md states these."""

from typing import Annotated

from pydantic import AfterValidator, Field

from fabl.chance import MAX_SEED
from fabl.errors import InputError
from fabl.othello.settings import Settings

# Stepping back replays from the start, which at this length usually takes under half a second.
WATCHED_MOVES = 200_000
TRAINED_MOVES = 5_000_000
TRAINING_MIB = 64
# Oldest first, each return may add a line of flags.
RETURNS = 256
# By the board's size. The moves are those of all methods and seeds together.
RACE_SEEDS = {4: 200, 6: 40, 8: 20}
RACE_MOVES = {4: 80_000_000, 6: 40_000_000, 8: 20_000_000}


def _check_returns(settings: Settings) -> Settings:
    if settings.limit > RETURNS:
        raise InputError(f"In the page the limit is at most {RETURNS} returns. The command line takes more.")
    return settings


PageSettings = Annotated[Settings, AfterValidator(_check_returns)]
Seed = Annotated[int, Field(ge=0, le=MAX_SEED)]
