import json
import re
import shutil
from pathlib import Path

from fastapi.testclient import TestClient

from fabl.lab import course_mazes as limits
from fabl.lab.course_mazes import course_mazes
from fabl.maze.bundled import bundled_mazes
from fabl.web.app import create_app
from fabl.web.config import Config
from lab.stored import LESSON_FILE

CASES = Path(__file__).parents[1] / "maze" / "cases"
MAP = "type octile\nheight 1\nwidth 3\nmap\n...\n"


def write(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")


def offered(folder):
    mazes, bad_files = course_mazes(folder)
    named = [(maze.name, "/".join(maze.grid)) for maze in mazes.values()]
    return named, {file["filename"]: file["cause"] for file in bad_files}


def test_mazes_of_any_format_come_in_order_and_other_files_are_passed_over(tmp_path):
    others = ("README.md", "a.fabl.toml", "b.toml.txt", ".a.txt", "~$a.xlsx", "a.txt~", "#a.txt#", "week.PDF")
    write(tmp_path, dict.fromkeys(others, "S.G") | {"10.txt": "S#\n.G", "2.csv": "S,0,G", "2.txt": "G.S", "m.map": MAP})
    write(tmp_path, {"m.map.scen": "version 1\n0\tm.map\t3\t1\t0\t0\t2\t0\t2\n"})
    (tmp_path / "drafts").mkdir()
    assert offered(tmp_path) == ([("2", "S.G"), ("2.txt", "G.S"), ("10", "S#/.G"), ("m.map", "S.G")], {})


def test_a_bad_file_is_named_with_its_cause_until_it_is_mended(tmp_path):
    write(tmp_path, {"ends.txt": "S..\n...", "good.txt": "S.G", "symbols.txt": "S?.\n!.G"})
    shutil.copy(CASES / "svg.svg", tmp_path)
    mazes, causes = offered(tmp_path)
    assert (mazes, list(causes)) == ([("good", "S.G")], ["ends.txt", "svg.svg", "symbols.txt"])
    for cause, words in zip(causes.values(), ("a start and a goal", "SVG", "'?'"), strict=True):
        assert words in cause
    write(tmp_path, {"ends.txt": "S..G"})
    assert offered(tmp_path)[0] == [("ends", "S..G"), ("good", "S.G")]


def test_the_mazes_are_limited_in_number_and_in_size(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 20_000)
    write(tmp_path, {"0.txt": "\n".join(["S" + "." * 198 + "G", *["." * 200] * 100])})
    write(tmp_path, {f"{number}.txt": "S.G" for number in range(1, 52)})
    mazes, causes = offered(tmp_path)
    assert (len(mazes), list(causes)) == (50, ["0.txt", "51.txt"])
    assert "would pass the limit" in causes["0.txt"]
    assert "at most 50" in causes["51.txt"]


def test_the_pages_hold_the_mazes_beside_the_bundled_ones_and_each_lessons_first_maze(tmp_path):
    write(tmp_path, {"loops.txt": "FABL maze 1\nname: </script><i>\n\nS.G", "bad.toml": "title ="})
    write(tmp_path, {"a.toml": LESSON_FILE})
    client = TestClient(create_app(Config(mazes=tmp_path, lessons=tmp_path)), base_url="http://127.0.0.1")
    for address in ("/experiments", "/"):
        html = client.get(address).text
        data = json.loads(re.search(r'id="page-data">(.*?)</script>', html)[1])
        assert [(maze["name"], maze["grid"]) for maze in data["course_mazes"].values()] == [("</script><i>", ["S.G"])]
        assert data["mazes"].keys() == bundled_mazes().keys() - data["course_mazes"].keys()
    assert {"course/a", "cliff"} <= data["lessons"].keys()
    assert "course/bad" not in data["lessons"]
    script = client.post("/api/lessons/read", json={"fragment": "lesson=course/a"}).json()
    assert data["lessons"]["course/a"]["recipe"]["maze"] == script["scenes"][0]["run"]["recipe"]["maze"]
