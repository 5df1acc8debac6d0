import itertools

import pytest

from fabl import palette
from fabl.palette import line_styles, style_numbers
from sessions import Remote

OTHERS = [f"learner {number}" for number in range(8)]


def contrast(one, other):
    """As WCAG 2 defines it."""

    def luminance(colour):
        channels = [byte / 255 for byte in bytes.fromhex(colour[1:])]
        red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue

    darker, lighter = sorted(map(luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def test_the_papers_three_keep_their_styles_in_any_company():
    for names in itertools.permutations(["q-learning", "monte-carlo", "fabl", "sarsa"]):
        assert dict(zip(names, line_styles(names), strict=True)) == {
            "q-learning": {"tint": "learner-0", "dash": 0},
            "monte-carlo": {"tint": "learner-1", "dash": 1},
            "fabl": {"tint": "learner-2", "dash": 2},
            "sarsa": {"tint": "learner-10", "dash": 3},
        }


def test_eight_others_get_eight_colours_and_nothing_of_the_papers_three():
    styles = line_styles(OTHERS)
    assert len({style["tint"] for style in styles} - {"learner-0", "learner-1", "learner-2"}) == 8
    assert [style["dash"] for style in styles] == [3, 4, 5, 6, 3, 4, 5, 6]


@pytest.mark.parametrize("name", ["fabl", "sarsa"])
def test_a_learner_that_comes_again_takes_another_colour_and_another_dash(name):
    styles = line_styles([name] * 4)
    assert (len({style["tint"] for style in styles}), len({style["dash"] for style in styles})) == (4, 4)


def test_adding_a_learner_changes_none_before_it():
    names = ["sarsa", "fabl", "sarsa", "dyna-q", "fabl", "q-learning"]
    for count in range(len(names)):
        assert line_styles(names[:count]) == line_styles(names)[:count]


@pytest.mark.parametrize(
    ("names", "kept", "numbers"),
    [
        (["dyna-q", "fabl"], [4, 5], (4, 5)),
        (["sarsa", "fabl", "dyna-q", "fabl"], [None, None, 3, 2], (4, 5, 3, 2)),
        (["fabl", "fabl", "sarsa"], [3], (3, 2, 4)),
        # A file may ask for another learner's style, for one style twice, or for too many.
        (["sarsa", "dyna-q", "double-q"], [2, 3, 3, 6], (4, 3, 5)),
    ],
)
def test_kept_styles_stay_and_the_others_take_what_is_left(names, kept, numbers):
    assert style_numbers(names, kept) == numbers


def test_every_learners_colour_can_be_read_as_text_in_both_themes():
    colours = palette.colours()
    for style in line_styles(["q-learning", "monte-carlo", "fabl", *OTHERS]):
        assert min(map(contrast, colours[style["tint"]], colours["card"])) >= 4.5


def test_a_style_sheet_gets_both_forms_of_a_colour():
    assert "  --ink: var(--light, #1b2130) var(--dark, #e9ecf3);\n" in palette.css_variables()


def test_a_races_frame_carries_the_style_of_each_pane():
    names = ["sarsa", "fabl", "fabl"]
    assert Remote("S.G", names).frame["race"]["cast"]["styles"] == line_styles(names)
