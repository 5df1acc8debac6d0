import random

import pytest

from fabl.errors import InputError
from fabl.lab.lessons.facts import filled_in
from fabl.lab.lessons.text import escaped, rich_text

FACTS = {"shortest": 12, "1.route": 14, "1.steps": 1200, "1.steps_to_goal": None}


def outline(text):
    """Elements as tag(children), without the rows that only group."""
    if isinstance(text, str):
        return text
    inside = [outline(child) for child in text.children]
    if text.tag in ("span", "mrow", "mi", "mn", "mo", "mtext"):
        return "".join(inside)
    return f"{text.tag}({('|' if text.tag in ('mfrac', 'msub', 'msup') else '').join(inside)})"


def elements(text):
    return [] if isinstance(text, str) else [text, *(inner for child in text.children for inner in elements(child))]


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("A **bold {1.route}** word", "A b(bold 14) word"),
        (r"$\gamma^{1.route}$", "math(msup(γ|14))"),
        (r"$\frac{1.steps}{shortest}$", "math(mfrac(1,200|12))"),
        (r"$L_{shortest} \text{shortest}$", "math(msub(L|shortest)shortest)"),
        (r"$\text{at {1.route}}$", "math(at\N{NO-BREAK SPACE}14)"),
        (r"$x_{t+1} \{a\}$", "math(msub(x|t+1){a})"),
        (r"$\arg\max_a Q(s', a)$", "math(argmsub(max|a)Q(s′,a))"),
        ("$a*b*c$ and $$50% x$$", "math(a*b*c) and math(50%x)"),
        ("$a = b + c$", "math(a=)math(b+)math(c)"),
        (r"\(x^2\) and \\(y\\)", r"math(msup(x|2)) and \(y\)"),
        ("So\n$$\nx^2\n$$\nholds", "So\nmath(msup(x|2))\nholds"),
        (r"It costs $5, and $\alpha$ more", "It costs $5, and math(α) more"),
        (r"\*\*so\*\* \$x\$ {1.steps_to_goal}", "**so** $x$ none"),
    ],
)
def test_text_is_set_as_it_is_written(source, shown):
    assert outline(rich_text(source, FACTS)) == shown


@pytest.mark.parametrize(
    "source",
    [
        "$5 and $10",
        "From $5-$10",
        "5$ and 6$",
        "α*r + γ*v, Q* and V*, a_b_c and _x_",
        "<b>x</b> <script>alert(1)</script> &amp; <https://example.org> `y`",
        "# 1. > - [3, 4] {a, b}",
        "[x](javascript:alert(1))",
        "[x](data:image/png;base64,AAAA)",
        "[x](//example.org)",
        "[x](ftp://example.org)",
        "[x](api/library)",
    ],
)
def test_all_else_stays_text(source):
    assert rich_text(source, FACTS) == source


@pytest.mark.parametrize(
    ("address", "target"),
    [("https://example.org/a_b?c=1", "_blank"), ("mailto:a@example.org", "_blank"), ("#lesson=cliff", None)],
)
def test_a_link_to_elsewhere_leaves_the_lesson_open(address, target):
    _, link = elements(rich_text(f"See [this]({address}).", FACTS))
    assert (link.tag, link.attributes["href"], link.attributes.get("target")) == ("a", address, target)


@pytest.mark.parametrize(
    ("source", "address"),
    [
        ("See https://example.org/a_b?c=1.", "https://example.org/a_b?c=1"),
        ("(See **also https://example.org/Q_(b)**)", "https://example.org/Q_(b)"),
        ("(see http://example.org), too", "http://example.org"),
        ("[the book](www.example.org)", "https://www.example.org"),
        ("[https://example.org](https://example.org/a)", "https://example.org/a"),
    ],
)
def test_a_pasted_address_is_one_link(source, address):
    assert [part.attributes["href"] for part in elements(rich_text(source, FACTS)) if part.tag == "a"] == [address]


def test_tex_brings_no_link_style_or_markup():
    tex = r"$\href{javascript:x}{a} \style{position:fixed}{b} \class{c}{c} \color{red} \text{<img>&lt;}$"
    found = elements(rich_text(tex, FACTS))
    assert [element.attributes for element in found if element.attributes] == []
    assert outline(found[0]).endswith("<img>&lt;))")


@pytest.mark.parametrize(
    ("tex", "message"),
    [
        (r"\alpah", r"There is no command \alpah."),
        (r"\frac{1}{2", "Each { needs a }."),
        (r"\frac{1}", "A part is missing."),
        ("x^", "missing or doubled"),
        (r"\left( x", "missing or doubled"),
        (r"\def\a{xx}\a", r"cannot define commands with \def."),
        ("{" * 200 + "x" + "}" * 200, "too many brackets"),
        ("{2.route}", "There is no figure {2.route}. Use {shortest}, or a pane's number (1) with"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_in_a_formula_is_named(tex, message):
    with pytest.raises(InputError) as refusal:
        rich_text(f"So ${tex}$.", FACTS)
    assert message in str(refusal.value)


def test_any_plain_text_can_be_escaped():
    dice = random.Random(1)
    pieces = [*"*_$\\[]() ax1!{}", "**", "__", "](https://a.b)", "{1.steps_to_goal}", "{shortest}"]
    for _ in range(2000):
        plain = " ".join("".join(dice.choices(pieces, k=dice.randint(1, 12))).split())
        assert rich_text(escaped(plain), FACTS) == filled_in(plain, FACTS)


def test_any_formula_is_set_or_refused_in_words():
    dice = random.Random(1)
    commands = r"\frac \sqrt \left( \right) \text \begin{cases} \end{cases} \\ \hat \over"
    pieces = [*"{}^_&x1'[]% ", *commands.split()]
    outcomes = set()
    for _ in range(1500):
        try:
            rich_text(f"$x{' '.join(dice.choices(pieces, k=dice.randint(1, 6)))} y$", FACTS).model_dump_json()
            outcomes.add("set")
        except InputError as error:
            outcomes.add(str(error)[:11])
    assert outcomes == {"set", "The formula"}
