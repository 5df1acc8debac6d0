import pytest

from sessions import Remote


@pytest.mark.parametrize("clock", ["steps", "episodes"])
@pytest.mark.parametrize("speed", [300, None])
def test_play_pauses_at_exactly_the_moment_asked_for(speed, clock):
    remote = Remote("S.../..../...G")
    remote.send("pace", speed=speed, clock=clock)
    remote.send("play", until=[170, 40, 333])
    assert not remote.wait(10)["playing"]
    assert remote.race.moment == (170, 40, 333)


def test_the_stop_lasts_for_one_play():
    remote = Remote("S..G")
    remote.send("play", until=[5, 5, 5])
    remote.wait(3)
    remote.send("step")
    assert remote.race.moment == (6, 6, 6)
    remote.play_at_full_speed()
    assert [pane["episodes"] for pane in remote.panes] == [1000] * 3


def test_a_stop_needs_a_step_count_for_each_pane():
    (refusal,) = Remote("S..G").attempt("play", until=[5])["refusals"]
    assert "each of the 3 panes" in refusal["text"]
