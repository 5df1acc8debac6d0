"""Finds the functions of a file that would never be called."""

import ast
from collections.abc import Collection, Iterable, Iterator

from fabl.homework.running.hooks import HOOKS, suggestion
from fabl.homework.running.mistakes import Mistake
from fabl.wording import listed

_MOST_NOTES = 10


def notes_on_uncalled(tree: ast.Module, hooks: Collection[str]) -> tuple[str, ...]:
    """One whose name is close to a missing hook's was meant to be that hook, and raises Mistake."""
    missing = [hook for hook in HOOKS if hook not in hooks]
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    latest = {function.name: function for function in functions}
    reached = _reached([node for node in tree.body if not isinstance(node, ast.FunctionDef)], latest)
    notes = []
    for function in functions:
        name, line = function.name, function.lineno
        if latest[name] is not function:
            notes.append(
                f"Line {line}: This {name} is never called. The one on line {latest[name].lineno} replaces it."
            )
        elif name in reached:
            notes += _nested_in(function)
        elif meant := _misspelt(name, missing):
            raise Mistake(f"Nothing calls {name}.{meant}", line)
        elif not set(hooks) - {"begin_episode"}:
            needed = "step or end_episode. One that chooses moves is called choose_action."
            raise Mistake(f"Nothing calls {name}. The lab needs a function called {needed}", line)
        else:
            notes.append(f"Line {line}: Nothing calls {name}. The lab calls only {listed(HOOKS)}.")
    return tuple(notes[:_MOST_NOTES])


def _misspelt(name: str, missing: list[str]) -> str:
    """A name with another first letter, such as run_episode, is another word."""
    name = name.lower().replace("start", "begin").lstrip("_")
    return suggestion(name, [hook for hook in missing if hook[0] == name[:1]], 0.8)


def _reached(statements: list[ast.stmt], functions: dict[str, ast.FunctionDef]) -> set[str]:
    # A decorator may call a function in ways that cannot be seen here.
    waiting = {*HOOKS, *_names_in(statements), *(name for name, node in functions.items() if node.decorator_list)}
    reached: set[str] = set()
    while waiting := (waiting & functions.keys()) - reached:
        reached |= waiting
        waiting = _names_in(functions[name] for name in waiting)
    return reached


def _nested_in(outer: ast.FunctionDef) -> Iterator[str]:
    used = _names_in([outer])
    for inner in outer.body:
        if isinstance(inner, ast.FunctionDef) and inner.name not in used and not inner.decorator_list:
            yield f"Line {inner.lineno}: Nothing calls {inner.name}. It is indented, so it is inside {outer.name}."


def _names_in(trees: Iterable[ast.AST]) -> set[str]:
    return {node.id for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Name)}
