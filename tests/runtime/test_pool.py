"""Worker pools, and the jobs that share one."""

import asyncio
import threading
from concurrent.futures import Future

import pytest

from fabl.errors import InputError
from fabl.runtime.job import Job, Stopped
from fabl.runtime.pool import WorkerPool
from fabl.runtime.scheduler import BatchingPool


def wait_in(pool, ready):
    pool.wait_for(ready, lambda: None)
    return ready.result()


def test_work_that_waits_gives_up_its_place_and_the_pool_grows_no_larger():
    pool, ready, working, most = WorkerPool(1), Future(), set(), []

    def brief():
        working.add(threading.get_ident())
        threading.Event().wait(0.001)
        most.append(len(working))
        working.clear()

    waiting = [pool.submit(lambda: wait_in(pool, ready)) for _ in range(5)]
    pool.submit(lambda: ready.set_result(True))
    assert [future.result(60) for future in waiting] == [True] * 5
    for future in [pool.submit(brief) for _ in range(30)]:
        future.result()
    assert most == [1] * 30


def test_tasks_and_threads_get_a_place_in_the_order_in_which_they_asked():
    pool, order = WorkerPool(1), []
    with pool.place():
        for name in "ab":
            pool.submit(lambda name=name: order.append(name))
        pool.let_others_run()
        last = pool.submit(lambda: order.append("d"))
        order.append("c")
    last.result(60)
    assert order == list("abcd")


def test_a_short_turn_that_waits_or_fails_stops_none_of_its_batch():
    pool, ready = BatchingPool(), Future()

    async def run():
        batch = [lambda: 1, lambda: wait_in(pool, ready), lambda: 1 / 0, lambda: 3]
        before, blocked, failed, after = (asyncio.create_task(pool.run(work)) for work in batch)
        try:
            others = [await before, await after, await pool.run(lambda: 4), blocked.done()]
        finally:
            ready.set_result(True)
        assert isinstance(failed.exception(), ZeroDivisionError)
        return [*others, await blocked, await pool.run(lambda: 5)]

    assert asyncio.run(run()) == [1, 3, 4, False, True, 5]


def test_jobs_that_share_a_pool_never_work_in_more_places():
    pool, working, most = WorkerPool(2), set(), []

    def run(job):
        def work(task):
            for _ in range(20):
                working.add((job, task))
                threading.Event().wait(0.0002)
                most.append(len(working))
                working.remove((job, task))
                job.pause()

        list(job.map(work, range(4)))

    threads = [threading.Thread(target=run, args=[Job(pool=pool)]) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (len(most), max(most) <= 2) == (240, True)


def test_an_error_in_one_task_stops_the_others():
    job, began, stopped = Job(2), threading.Event(), threading.Event()

    def work(fails):
        if fails:
            began.wait()
            raise InputError("It failed.")
        began.set()
        try:
            while True:
                job.pause()
        except Stopped:
            stopped.set()

    with pytest.raises(InputError):
        list(job.map(work, [True, False]))
    assert stopped.wait(30)
