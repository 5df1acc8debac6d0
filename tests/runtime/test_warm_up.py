"""Nothing that the lab can call is left to be compiled in mid-lecture."""

from fabl.experiments.othello.race import Contest, race
from fabl.experiments.plans import Compare, Survey
from fabl.experiments.running import run_experiment
from fabl.lab.lessons.lesson import bundled_lessons, read_lesson
from fabl.lab.lessons.script import script_of
from fabl.lab.othello.play import Training, Turn, answer, train
from fabl.lab.warm_up import compile_everything
from fabl.maze.bundled import bundled_mazes, load_maze
from fabl.maze.generators import GENERATORS, Blueprint, generate
from fabl.othello.settings import Settings
from fabl.runtime.job import Job
from runtime.withholding import all_kernels
from sessions import Remote


def use_the_lab():
    for maze in bundled_mazes().values():
        remote = Remote(maze, ["q-learning", "fabl", "policy-iteration"])
        remote.send("look", layers=["truth", "wedges"], cell=maze.start)
        remote.steps(3000)
    script_of(read_lesson(next(iter(bundled_lessons().values()))))
    for name in ("corridor", "cliff", "frozen-lake-4x4"):
        run_experiment(Compare(maze=load_maze(name), trials=2, episodes=20))
    run_experiment(Survey(trials=1, episodes=5))
    for name in GENERATORS:
        generate(Blueprint(generator=name, thin=True, openings=2))
    for size in (4, 8):
        race(Contest(size=size, moves=1000, seeds=1), Job())
        file = train(Training(settings=Settings.of(size), moves=2000), Job())["file"]
        answer(Turn(agent=file, moves=(), you="white"))


def test_the_rehearsal_calls_every_kernel_with_the_types_that_the_lab_uses(withheld):
    kernels = all_kernels()

    def ordered():
        return {order.name for kernel in kernels for order in kernel._orders.values()}

    withheld.begin()
    withheld.release()
    compile_everything()
    rehearsed = ordered()
    assert [kernel.function for kernel in kernels if not kernel.loaded] == []
    use_the_lab()
    assert ordered() == rehearsed
