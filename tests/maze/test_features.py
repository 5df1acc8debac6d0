from fabl.experiments.charts.maze import picture_of
from fabl.maze import features
from fabl.maze.bundled import bundled_mazes
from fabl.maze.model import Rules
from maze.mazes import maze_of


def test_labels_give_each_working_portal_and_each_noisy_mean():
    portals = ((0, (4, 10)), (1, (4, 0)), (2, (3, 1)))
    more = {"noise": ((5, 1), (4, 0.5)), "rewards": ((4, 2),), "rules": Rules(hole_reward=-0.1)}
    maze = maze_of("S../#.H", portals=portals, **more)
    assert features.labels(maze) == {0: "A +10", 1: "A", 4: "A\N{PRIME}, +2 ± 0.5", 5: "−0.1 ± 1"}


def test_wind_has_a_chevron_for_each_cell_that_it_pushes_and_points_its_way():
    maze = maze_of("S#G", wind=((0, "LL"), (1, "U")))
    chevrons = [
        [complex(*map(float, at.split(","))) for at in line.split()]
        for line in features.wind_path(maze, 1).split("M")[1:]
    ]
    assert len(chevrons) == 2
    assert all(tip.imag == 0.5 and tip.real < one.real == other.real for one, tip, other in chevrons)


def test_a_notebook_and_a_report_draw_and_name_the_same_things():
    for name, drawn, words in [
        ("windy", "wind", "In 42 cells, wind pushes each move up, by 2 cells at most."),
        ("gridworld-5x5", "portals", "row 3, column 4, and pays 5. A move into a wall pays −1. The task has no end."),
        ("noisy", "portals", "The reward is noisy in 4 cells."),
    ]:
        maze = bundled_mazes()[name]
        report = picture_of(maze)
        assert words in report.rules
        assert words in maze._repr_html_()
        assert {name for name, path in report.paths.items() if path} == {"grid", drawn}
