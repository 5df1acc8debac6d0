"""Bad input, the one path from a refusal to its sentence, and the base of every validated model."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    GetCoreSchemaHandler,
    ModelWrapValidatorHandler,
    ValidationError,
    model_validator,
)
from pydantic_core import CoreSchema

from fabl.validation_messages import place_of, words_for
from fabl.wording import Named, shown


class InputError(ValueError):
    """Input that we refuse, in sentences that name the cause. They hold no flag: the command line adds its own.

    What the user set is given as a `Named` among the words, so that each reader gets the name that they know.
    """

    def __init__(self, *words: str | Named, places: tuple[str, ...] = ()) -> None:
        super().__init__(*words)
        self.places = places
        """Where it stands in a file, from the outside in."""

    def __str__(self) -> str:
        return self.worded(lambda named: named.name)

    def worded(self, name_of: Callable[[Named], str]) -> str:
        text = "".join(word if isinstance(word, str) else name_of(word) for word in self.args)
        if text.startswith("the ") and len(self.args) > 1:
            text = "T" + text[1:]
        # JSON may hold a lone surrogate, which a reply in UTF-8 could not carry.
        return text.encode(errors="backslashreplace").decode()


REFUSALS = (InputError, ValidationError)


def _stop_at_first_fault(schema: object) -> None:
    """Only one fault is reported, so no time is spent on finding the others."""
    if isinstance(schema, dict):
        if schema.get("type") in ("list", "tuple", "frozenset"):
            schema["fail_fast"] = True
        schema = list(schema.values())
    if isinstance(schema, list):
        for part in schema:
            _stop_at_first_fault(part)


class Model(BaseModel):
    """An immutable record that refuses unknown fields, NaN and infinity, in plain words."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="wrap")
    @classmethod
    def _refuse_plainly(cls, given: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        try:
            return validate(given)
        except ValidationError as error:
            if not isinstance(given, dict):
                raise  # only the model that holds this one knows what to call it
            raise _refusal(error, cls) from None

    @classmethod
    def __get_pydantic_core_schema__(cls, source: type[BaseModel], handler: GetCoreSchemaHandler, /) -> CoreSchema:
        schema = handler(source)
        _stop_at_first_fault(schema)
        return schema


def explain(error: Exception, name_of: Callable[[Named], str] = lambda named: named.label) -> str:
    """The sentences for a refusal. By default they are for a page, and call each field by its label."""
    return _refusal(error).worded(name_of)


@contextmanager
def within(place: str) -> Iterator[None]:
    """Notes the part of a file that a refusal is about, such as "step 3"."""
    try:
        yield
    except REFUSALS as error:
        refusal = _refusal(error)
        raise InputError(*refusal.args, places=(place, *refusal.places)) from None


@contextmanager
def reading_a_file() -> Iterator[None]:
    """Words a refusal for the author of a file, wherever it is shown: by its place and its key."""
    try:
        yield
    except REFUSALS as error:
        *outer, inner = _refusal(error).places or ("",)
        place = ", ".join([*(place for place in outer if not place.startswith("in ")), inner])
        text = explain(error, lambda named: shown(named.name))
        raise InputError(f"{place[0].upper()}{place[1:]}: {text}" if place else text) from None


def _refusal(error: Exception, model: type[BaseModel] | None = None) -> InputError:
    if isinstance(error, MemoryError):
        return InputError("There is not enough memory for this. Ask for less, or use a smaller maze.")
    # pydantic's and FastAPI's errors share this method, but no base class.
    if not hasattr(error, "errors"):
        return error if isinstance(error, InputError) else InputError(str(error))
    # A mistyped key also makes the right one missing, and is the more useful of the two to hear of.
    detail = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
    if not isinstance(error, ValidationError):
        detail = {**detail, "loc": detail["loc"][1:]}  # FastAPI begins with "body" or "query"
    cause = detail.get("ctx", {}).get("error")
    if not isinstance(cause, InputError):
        return InputError(*words_for(detail, model))
    place = (place_of(detail["loc"], model),) if model and detail["loc"] else ()
    return InputError(*cause.args, places=(*place, *cause.places))
