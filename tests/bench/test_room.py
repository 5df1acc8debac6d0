from fabl.bench import room


def test_its_json_has_the_keys_that_scripts_rely_on_and_every_vote_is_counted(cli, monkeypatch):
    monkeypatch.setattr(room, "compile_everything", lambda: None)
    figures = cli("bench", "room", "--clients", 7, "--seconds", 2, "--workers", 1, "--json").json["room"]
    assert {"slowest_fps", "memory_mb"} <= figures.keys()
    assert (figures["votes_sent"], figures["votes_counted"]) == (7, 7)
