"""TeX as MathML, with only the elements and attributes that set a formula."""

import html
import re
import textwrap
from xml.etree.ElementTree import Element

from fabl.errors import InputError
from fabl.lab.lessons.markup import MATHS_ATTRIBUTES, MATHS_PARTS, Markup

_MAX_DEPTH = 40
# A few macros that call each other would grow without limit.
_DEFINITION = re.compile(r"\\(def|newcommand|newenvironment|DeclareMathOperator)(?![a-zA-Z])")
# Their signs are already raised.
_PRIMES = ("&#x02032;", "&#x02033;")
_LINE_MAY_END_AFTER = tuple("=+←→≈≤≥")


def formula_of(tex: str) -> list[Markup]:
    """In pieces, as a browser does not wrap one formula onto a second line."""
    try:
        parts = [_markup(part, 1) for part in _converted(tex)[0]]
    except InputError as error:
        raise InputError(
            f"The formula ${textwrap.shorten(tex, 60, placeholder='…')}$ cannot be shown. {error}"
        ) from None
    pieces: list[list[Markup | str]] = [[]]
    for part in parts:
        if part.tag == "mo" and pieces[-1] and part.children and part.children[0] in _LINE_MAY_END_AFTER:
            pieces[-1].append(part.model_copy(update={"attributes": {"form": "infix"}}))
            pieces.append([])
        else:
            pieces[-1].append(part)
    return [Markup(tag="math", children=piece) for piece in pieces if piece]


def _converted(tex: str) -> Element:
    from latex2mathml.converter import convert_to_element

    if found := _DEFINITION.search(tex):
        raise InputError(f"A lesson cannot define commands with {found[0]}.")
    unescaped = re.sub(r"\\.", "", tex)
    if unescaped.count("{") != unescaped.count("}"):
        raise InputError("Each { needs a }.")
    # The library lacks \arg, and would silently drop all that follows a %.
    tex = re.sub(r"\\arg(?![a-zA-Z])", r"\\operatorname{arg}", re.sub(r"(?<!\\)%", r"\\%", tex))
    try:
        return convert_to_element(tex)
    except Exception:  # its errors share no base class, and hold no words
        raise InputError(r"Look for a part that is missing or doubled, after ^, _ or \left.") from None


def _markup(element: Element, depth: int) -> Markup:
    text = element.text or ""
    if depth > _MAX_DEPTH:
        raise InputError("It has too many brackets within brackets.")
    if element.tag == "mi" and text.startswith("\\"):
        raise InputError(f"There is no command {text[:30]}.")
    if MATHS_PARTS.get(element.tag) not in (None, len(element)):
        raise InputError(r"A part is missing. A fraction, for example, needs two: \frac{1}{2}.")
    # The library writes symbols as character references.
    text = re.sub(r"&#x[0-9A-Fa-f]{1,6};", lambda found: html.unescape(found[0]), text)
    is_primed = element.tag == "msup" and element[1].text in _PRIMES
    # Any other element becomes a plain row.
    return Markup(
        tag=element.tag if element.tag in MATHS_PARTS and not is_primed else "mrow",
        attributes={name: value for name, value in element.attrib.items() if name in MATHS_ATTRIBUTES},
        children=[text] if text else [_markup(child, depth + 1) for child in element],
    )
