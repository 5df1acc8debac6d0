"""A lesson's text with its **bold**, [links](https://…) and $maths$. All else is shown as it was typed."""

import re
from functools import cache
from typing import TYPE_CHECKING

from fabl.lab.lessons.facts import FIGURE, Facts, filled_in
from fabl.lab.lessons.lesson import one_line
from fabl.lab.lessons.markup import Markup, Text, link_attributes
from fabl.lab.lessons.maths import formula_of

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

_PASTED_ADDRESS = re.compile(r"(?<!\S)(https?://\w(?:[^\s()]|\(\S*?\))*(?<![.,;:!?]))")
_WORDS_IN_TEX = r"(?P<command>\\(?:text[a-z]*|math[a-z]+|mbox|operatorname)\s*)\{(?P<words>(?:[^{}]|\{[^{}]*\})*)\}"
_FIGURES_IN_TEX = re.compile(rf"{_WORDS_IN_TEX}|(?P<subscript>_\{{shortest\}})|{FIGURE.pattern}")


def rich_text(source: str, facts: Facts) -> Text:
    from markdown_it.tree import SyntaxTreeNode

    parts = _inside(SyntaxTreeNode(_parser().parseInline(source)), facts)
    words = [part for part in parts if isinstance(part, str)]
    return "".join(words) if len(words) == len(parts) else Markup(tag="span", children=parts)


def plain_text(source: str, facts: Facts) -> Text:
    """As version 1 of the file shows it."""
    return filled_in(one_line(source), facts)


def escaped(source: str) -> str:
    """What makes `rich_text` show the same words as `plain_text`."""
    plain = one_line(source)
    marks = re.sub(r"[\\*$[]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", plain)
    return marks if re.search(r"\\|\]\(|\$.*\$|[*_].*[*_]", FIGURE.sub("", plain)) else plain


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin
    from mdit_py_plugins.texmath import texmath_plugin

    parser = MarkdownIt("zero").enable(["emphasis", "link", "escape"]).use(texmath_plugin, delimiters="brackets")
    # As in Pandoc, so that "$5 and $10" is not a formula.
    return parser.use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)


def _inside(node: "SyntaxTreeNode", facts: Facts) -> list[Text]:
    return [part for child in node.children for part in _parts(child, facts)]


def _parts(node: "SyntaxTreeNode", facts: Facts) -> list[Text]:
    match node.type:
        case "inline":
            return _inside(node, facts)
        case "strong":
            return [Markup(tag="b", children=_inside(node, facts))]
        case "em":  # in this subject, α*r + γ*v is a sum
            return [node.markup, *_inside(node, facts), node.markup]
        case "link":
            return _link(str(node.attrs["href"]), _inside(node, facts))
        case "text" if node.parent and node.parent.type != "link":
            return _with_links(filled_in(node.content, facts))
        case "math_inline" | "math_inline_double":
            return [*formula_of(_with_figures(node.content, facts))]
    return [filled_in(node.content, facts)]


def _with_links(text: str) -> list[Text]:
    pieces = enumerate(_PASTED_ADDRESS.split(text))
    return [part for place, piece in pieces if piece for part in (_link(piece, [piece]) if place % 2 else [piece])]


def _link(address: str, words: list[Text]) -> list[Text]:
    address = re.sub(r"^www\.", "https://www.", address)
    if attributes := link_attributes(address):
        return [Markup(tag="a", attributes=attributes, children=words)]
    return ["[", *words, f"]({address})"]


def _with_figures(tex: str, facts: Facts) -> str:
    r"""A figure keeps its braces, so \gamma^{1.route} works. \text{shortest} and L_{shortest} are just words."""

    def write(found: re.Match[str]) -> str:
        if found["command"]:
            return f"{found['command']}{{{filled_in(found['words'], facts)}}}"
        if found["subscript"]:
            return found[0]
        return rf"{{\text{{{filled_in(found[0], facts)}}}}}"

    return _FIGURES_IN_TEX.sub(write, tex)
