"""A setting: its range, default and explanation, and the check of a value."""

import math
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from fabl.errors import InputError
from fabl.wording import listed, must_be, number_between, shown

Value = bool | int | float | str
Settings = dict[str, Value]


@dataclass(frozen=True)
class Setting:
    name: str
    label: str
    help: str
    default: Value
    kind: Literal["number", "integer", "switch", "choice"] = "number"
    least: float = 0
    most: float = 1
    choices: tuple[str, ...] = ()
    logarithmic: bool = False
    """Whether a slider or a sweep should move by ratios."""
    advanced: bool = False
    needs: tuple[str, Value] | None = None
    """It matters only while that other setting has that value."""
    restarts: bool = False
    """Whether it cannot change in mid-run."""
    follows_world: bool = True
    """False if what a world suggests for all learners would not suit this one."""

    def but(self, default: Value, **others: Any) -> Self:
        return replace(self, default=default, **others)

    def checked(self, value: Value) -> Value:
        if self.kind == "choice":
            if value in self.choices:
                return value
            expected = listed(map(shown, self.choices), "or")
        elif self.kind == "switch":
            if value in (0, 1):
                return bool(value)
            expected = "true or false"
        else:
            if not isinstance(value, str | bool) and self.least <= value <= self.most:
                if self.kind == "number":
                    return float(value)
                if value == math.floor(value):
                    return int(value)
            expected = number_between(self.least, self.most, whole=self.kind == "integer")
        raise InputError(self, must_be(expected, value))
