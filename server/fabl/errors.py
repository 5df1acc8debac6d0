"""Bad input, and the base of every validated model."""

from pydantic import BaseModel, ConfigDict, ValidationError


class InputError(ValueError):
    """Input that we refuse. The message names the cause and is fit to show to the user."""


class Model(BaseModel):
    """An immutable record that refuses unknown fields, NaN and infinity."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


def explain(error: ValueError) -> str:
    """One line for the user, without pydantic's links and without echoing the input."""
    if not isinstance(error, ValidationError):
        return str(error)
    first = error.errors(include_url=False, include_input=False)[0]
    if first["type"] == "value_error":
        return str(first["ctx"]["error"])
    place = ".".join(str(part)[:40] for part in first["loc"])
    return f"{place}: {first['msg'][:200]}" if place else first["msg"][:200]
