"""The types with which a learner declares its state.

A learner's state is a NamedTuple. A field with one of the types below is an array, which the agent makes, saves and
rewinds. A field that is another such NamedTuple is made in the same way. Any other field gets the setting of its name,
and `cols` gets the width of the grid.
"""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_type_hints

import numpy as np
from numpy.typing import NDArray


class Layout(NamedTuple):
    per: Literal["action", "pair", "state", "window", "learner"]
    dtype: type[np.generic]
    holds_values: bool = False


ActionValues = Annotated[NDArray[np.float64], Layout("action", np.float64, holds_values=True)]
"""[state, action]. It begins at the starting value. An illegal action holds -inf, so a maximum needs no mask."""
StateValues = Annotated[NDArray[np.float64], Layout("state", np.float64, holds_values=True)]
"""[state]. It begins at the starting value."""

WINDOW = 256

# These begin at 0.
IntPerState = Annotated[NDArray[np.int32], Layout("state", np.int32)]
FloatPerState = Annotated[NDArray[np.float64], Layout("state", np.float64)]
IntPerAction = Annotated[NDArray[np.int32], Layout("action", np.int32)]
FloatPerAction = Annotated[NDArray[np.float64], Layout("action", np.float64)]
IntPerPair = Annotated[NDArray[np.int32], Layout("pair", np.int32)]
"""One long row with an entry for each state–action pair; see `values.pair_of`."""
FloatPerPair = Annotated[NDArray[np.float64], Layout("pair", np.float64)]
IntWindow = Annotated[NDArray[np.int32], Layout("window", np.int32)]
"""A row of `WINDOW` entries, whatever the world's size."""
FloatWindow = Annotated[NDArray[np.float64], Layout("window", np.float64)]
# Compiled code can change only arrays, so a single number is an array of one: `count[0] += 1`.
Int = Annotated[NDArray[np.int64], Layout("learner", np.int64)]
Float = Annotated[NDArray[np.float64], Layout("learner", np.float64)]

Numbers = Mapping[str, int | float]


def new_state(kind: Any, states: int, actions: int, settings: Numbers) -> Any:
    """With every array at 0."""
    shapes = {"action": (states, actions), "pair": states * actions, "state": states, "window": WINDOW, "learner": 1}

    def made(name: str, field: Any) -> Any:
        if isinstance(field, Layout):
            return np.zeros(shapes[field.per], field.dtype)
        return new_state(field, states, actions, settings) if field else settings[name]

    return kind._make(made(name, field) for name, field in _fields(kind))


def with_settings(state: Any, settings: Numbers) -> Any:
    """The same arrays, with other settings."""
    return state._make(
        value if isinstance(field, Layout) else with_settings(value, settings) if field else settings[name]
        for (name, field), value in zip(_fields(state.__class__), state, strict=True)
    )


def arrays_of(state: Any) -> Iterator[tuple[NDArray[Any], Layout]]:
    for (_, field), value in zip(_fields(state.__class__), state, strict=True):
        if isinstance(field, Layout):
            yield value, field
        elif field:
            yield from arrays_of(value)


@cache
def _fields(kind: type) -> list[tuple[str, Any]]:
    """Each field's name, with its `Layout`, its own NamedTuple, or None for a setting. `lambda_` is "lambda"."""
    return [
        (name.rstrip("_"), hint if hasattr(hint, "_fields") else (None, *get_args(hint))[-1])
        for name, hint in get_type_hints(kind, include_extras=True).items()
    ]
