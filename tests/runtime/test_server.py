"""A real server, on a cache that has been damaged."""

import os
import shutil

from numba.core.caching import UserProvidedCacheLocator

from fabl.lab.warm_up import warm_up
from fabl.runtime.compiling import cache
from peers import peer_of
from runtime.withholding import until
from servers import Server


def test_a_race_plays_on_a_truncated_cache_and_the_server_mends_it(tmp_path):
    warm_up()
    copy = tmp_path / UserProvidedCacheLocator.get_suitable_cache_subpath(cache.__file__)
    copy.mkdir()
    for name in cache.sizes():
        shutil.copy(cache.folder() / name, copy)
    damaged = [*copy.glob("*._flood.*.nbi"), *copy.glob("*._spread_costs.*.nbc")]
    for path in damaged:
        os.truncate(path, 20)
    assert len(damaged) >= 2

    with Server(env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}) as server, peer_of(server, "S.G") as peer:
        assert [pane["episodes"] for pane in peer.ask("episode")["race"]["panes"]] == [1, 1, 1]
        until(lambda: all(path.stat().st_size > 100 for path in damaged))
