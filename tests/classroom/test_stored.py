import sqlite3
from contextlib import closing
from pathlib import Path

from fabl.classroom.votes import votes_csv
from fabl.web.rooms.store import Store


def test_the_votes_in_a_file_of_version_1_can_still_be_saved_with_their_key(tmp_path):
    with closing(sqlite3.connect(tmp_path / "rooms.sqlite3")) as file:
        file.executescript(Path(__file__).with_name("version_1.sql").read_text(encoding="utf-8"))
    assert votes_csv(Store(tmp_path, "worker").results("9F443", "k" * 16)).splitlines()[1:] == [
        "1,The cliff,Who wins?,FABL,,,1,false",
        "1,The cliff,Who wins?,Sarsa,,,2,true",
    ]
