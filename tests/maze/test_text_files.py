import contextlib

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from fabl.errors import InputError
from fabl.maze.formats import MAX_FILE_BYTES, Choices, LegendError, MapNeededError, read_maze
from fabl.maze.paths import shortest_steps

POSTS = "+---+---+---+\n| S     | G |\n+---+   +   +\n|           |\n+---+---+---+\n"
MICROMOUSE = "o--o--o--o--o\n|           |\n" + "o  o  o  o  o\n|  |        |\n" * 3 + "o--o--o--o--o\n"
NUM = "0 0 0 1 1 1\n0 1 0 0 0 1\n0 2 1 0 0 1\n"
NUM += "1 0 0 0 1 1\n1 1 0 0 0 0\n1 2 1 0 0 0\n2 0 0 1 1 0\n2 1 0 1 0 0\n2 2 1 1 0 0\n"
MAP = "type octile\nheight 2\nwidth 3\nmap\n.S@\nTG.\n"
SCEN = "version 1\n0\tmaps/a.map\t3\t2\t0\t0\t2\t1\t2.4\n0\tmaps/a.map\t3\t2\t1\t1\t1\t0\t1\n"
CLEAN = {
    "plain": "S.#.\n#..#\n..#G\n",
    "spaces": "#####\n#S  #\n# # G\n#####\n",
    "csv": "S,0,1,0\n1,0,0,1\n0,0,1,G\n",
    "spaced": "S 0 1 0\n1 0 0 1\n0 0 1 G\n",
    "bits": "0010\n1001\n0010\n",
    "lake": "SFFF\nFHFH\nHFFG\n",
    "pacman": "%%%%%\n%P G%\n%.%o%\n%%%%%\n",
    "posts": POSTS,
    "num": NUM,
    "map": MAP,
    "native": "FABL maze 1\nname: Tiny\n\nS.#\n..G\n",
}
HABITS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: "\ufeff" + text,
    "no last newline": str.rstrip,
    "blank lines": lambda text: "\n" + text.replace("\n", "\n\n"),
    "title": lambda text: "My first maze, 2024\n" + text,
    "comment": lambda text: "# Level 1\n\n" + text,
    "size": lambda text: "3 4\n" + text,
    "size on two lines": lambda text: "4\n3\n" + text,
    "trailing commas": lambda text: text.replace("\n", ",\n"),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "indented": lambda text: "".join("    " + line for line in text.splitlines(keepends=True)),
    "code fence": lambda text: "```\n" + text,
}


def read(text, filename="", legend=None, scenario=1, find_map=None):
    return read_maze(text.encode(), filename, Choices(legend=legend, scenario=scenario), find_map)


def rows(text, *more):
    return "/".join(read(text, *more).maze.grid)


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("kind", CLEAN)
def test_habits_of_saving_change_nothing(kind, habit):
    assert read(HABITS[habit](CLEAN[kind])).maze == read(CLEAN[kind]).maze


@pytest.mark.parametrize(
    "text",
    [
        "s.#\n#.g",
        "S X\nX E",
        "S.#\n#.F",
        "A #\n# B",
        "S;0;1\n1;0;G",
        "S\t.\t#\n#\t.\tG",
        "S, 0, 1\n1, 0, F",
        '"S","0","1"\n"1","0","G"',
        "S,,X\nX,,G",
        ",,,\n,S,0,1\n,1,0,G\n,,,",
        "c0,c1,c2\nS,0,1\n1,0,G",
        "S 0.0 1.0\n1.000e+00 0.0 G",
        "|S|0|1|\n|1|0|G|",
        "2x3\nS.█\n█.G",
        "2,3\nS,0,1\n1,0,G",
        "S.#\n#.G\n\nDrawn by me",
        "maze = [\n  ['S', ' ', '#'],\n  ['#', ' ', 'G'],\n]",
        'desc = [\n    "S.#",\n    "#.G",\n]',
        '"S.#",\n"#.G",',
        "S,,#\n#,,F",
        "Maze 1\n======\nS.#\n#.G",
        'maze = """\nS.#\n#.G\n"""',
        'String[] maze = {\n  "S.#",\n  "#.G"\n};',
    ],
)
def test_spellings_of_one_maze(text):
    assert rows(text) == "S.#/#.G"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('["SFF", "FHG"]', "S../.HG"),
        ("  #G\n S  \n", "..#G/.S.."),
        (" S#\n   \n# G", ".S#/.../#.G"),
        ("S #G\n\n#", "S.#G/#..."),
        ("#### \n#SG#   \n####", "####/#SG#/####"),
        ("# # # # #\n# S   G #\n# # # # #", "#####/#S.G#/#####"),
        ("[[0 1]\n [1 0]]", ".#/#."),
        ("int maze[2][2] = {{0, 1}, {1, 0}};", ".#/#."),
        (",0,1,2,3\n0,0,1,1,0\n1,1,0,0,0", ".##./#..."),
        ("11\n" + "1" * 11 + "\n" + "0" * 11, "#" * 11 + "/" + "." * 11),
        ("GS.G", "GS.G"),
        ("...\n..G\nS..", ".../..G/S.."),
        ("#########\n###..G###\n###S..###\n#########", "#########/###..G###/###S..###/#########"),
        ("S F F\nF H G", "S../.HG"),
        ("[[b'S' b'F' b'F']\n [b'F' b'H' b'G']]", "S../.HG"),
        ('"","V1","V2","V3","V4"\n"1",0,1,1,0\n"2",1,0,0,0', ".##./#..."),
        ("########\n##S   ##\n####  ##\n## G  ##\n########", "####/#S.#/##.#/#G.#/####"),
        (CLEAN["pacman"], "#####/#S..#/#G#.#/#####"),
        (MAP, "..#/#.."),
    ],
)
def test_readings(text, expected):
    assert rows(text) == expected


def test_ones_are_walls_and_can_be_swapped():
    assert "1 is read as a wall" in read("0,1\n0,0").notes[0]
    assert rows("0,1\n0,0", "", "wall=0") == rows("0,1\n0,0", "", "open=1") == "#./##"


@pytest.mark.parametrize(
    ("text", "symbols", "legend"),
    [("2,0,1\n1,0,3", "23", "start=2,goal=3"), ("x.w\nw.G", "wx", "wall=w, start=x"), ("S.#\n#.X", "X", "goal=X")],
)
def test_unsettled_symbols_ask_for_a_legend(text, symbols, legend):
    with pytest.raises(LegendError, match=r"does not say what .* should mean") as refusal:
        read(text)
    assert sorted(refusal.value.symbols) == list(symbols)
    assert rows(text, "", legend) == "S.#/#.G"


def test_missing_ends_are_asked_for():
    assert "no start and no goal" in read("..#\n#..").notes[-1]


def test_thin_walls():
    maze = read(POSTS).maze
    assert (maze.grid, maze.thin, shortest_steps(maze)) == (("S.G", "..."), ("210", "000"), 4)
    assert read("┌─┬─┐\n│S│G│\n├ ┼ ┤\n│   │\n└─┴─┘").maze.thin == ("10", "00")
    assert rows("+  +--+\n|  |  |\n+  +  +\n|      \n+--+--+") == "S./.G"


def test_box_drawing_shows_no_post_in_a_straight_wall():
    assert read("┌───────┬───┐\n│ S     │ G │\n├───╴   ╵   │\n│           │\n└───────────┘").maze == read(POSTS).maze


def test_micromouse_runs_from_the_corner_to_the_centre_whatever_the_file_is_called():
    assert rows(MICROMOUSE, "maze.map") == "..../.GG./.GG./S..."
    maze = read(NUM).maze
    assert (maze.grid, maze.thin) == (("...", ".G.", "S.."), ("000", "000", "100"))


def test_a_scenario_is_set_on_its_map():
    find_map = {"a.map": MAP.encode()}.get
    assert read(SCEN, find_map=find_map).maze.grid == ("S.#", "#.G")
    assert read(SCEN, scenario=2, find_map=find_map).maze.grid == (".G#", "#S.")
    with pytest.raises(InputError, match="the file has 2"):
        read(SCEN, scenario=3, find_map=find_map)
    with pytest.raises(MapNeededError, match=r"'a\.map'"):
        read(SCEN)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "blank"),
        ("S..\n..\n..G", "Row 2 has 2 cells"),
        ("S.\n...\n..G", "Row 1 has 2 cells"),
        ("S,0,0\n0,,0\n0,0,G", "row 2 has nothing in its column 2"),
        ("S.S\n..G", "one start"),
        (POSTS[:-14], "bottom wall"),
        (POSTS.replace("S     |", "S    | "), "line up"),
        (NUM.replace("1 1 0 0 0 0\n", ""), "X 1, Y 1 is listed 0 times"),
        (MAP[:-4], "has 1 rows"),
        ("S.G\0\0\0.", "UTF-8"),
        ("height 99999\nwidth 99999\nmap\n.", "512 × 512"),
        pytest.param("." * 513, "512 × 512", id="wide"),
        pytest.param(".\n" * 513, "512 × 512", id="tall"),
        pytest.param("0," * 600, "512 × 512", id="wide table"),
        pytest.param("." * (MAX_FILE_BYTES + 1), "8 MB", id="heavy"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize("legend", ["wall", "floor=0", "wall=0,open=0"])
def test_a_broken_legend_is_refused(legend):
    with pytest.raises(InputError, match="legend"):
        read("01", legend=legend)


@st.composite
def damaged(draw):
    text = draw(st.sampled_from([*CLEAN.values(), SCEN, MICROMOUSE, '[["S", 0], [1, "G"]]']))
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(0, len(text)))
        text = (
            text[:at] + draw(st.text(" \n\t,;|+-o#.SG019[]\"':x", max_size=4)) + text[at + draw(st.integers(0, 30)) :]
        )
    return text.encode()


@settings(max_examples=600)
@example(b"FABL maze 1\n#\n.S")
@given(st.binary() | damaged())
def test_any_bytes_give_a_maze_or_a_message(data):
    with contextlib.suppress(InputError):
        assert read_maze(data, find_map=lambda _: MAP.encode()).maze.size
