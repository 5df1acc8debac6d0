"""Bad input, and the base of every validated model."""

from pydantic import BaseModel, ConfigDict


class InputError(ValueError):
    """Input that we refuse. The message names the cause and is fit to show to the user."""


class Model(BaseModel):
    """An immutable record that refuses unknown fields, NaN and infinity."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


def explain(error: Exception) -> str:
    """One line for the user, without pydantic's links and without echoing the input."""
    # JSON can spell half of a character, which no reply could carry.
    return _words_of(error).encode(errors="backslashreplace").decode()


def _words_of(error: Exception) -> str:
    # pydantic's and FastAPI's errors share this method, but no base class.
    if not hasattr(error, "errors"):
        return str(error)
    first = error.errors()[0]
    if first["type"] == "value_error":
        return str(first["ctx"]["error"])
    place = ".".join(str(part)[:40] for part in first["loc"])
    message = str(first["msg"])[:200]
    return f"{place}: {message}" if place else message
