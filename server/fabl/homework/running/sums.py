"""Works out a student's assignment as a teacher would: the same formula, with numbers in place of its names."""

import ast
import contextlib
import copy
import linecache
import math
from numbers import Real
from types import FrameType
from typing import Any

from fabl.homework.messages import Assignment
from fabl.homework.running.mistakes import Mistake
from fabl.wording import figure

_LONGEST = 200
_SIGNS = {" * ": " × ", " - ": " − "}


def term(value: float) -> str:
    """A figure that can follow a sign."""
    return f"({figure(value)})" if value < 0 else figure(value)


def assignment_in(frame: FrameType, value: float) -> Assignment:
    """The frame is about to store `value`."""
    line, lines = frame.f_lineno, linecache.getlines(frame.f_code.co_filename, frame.f_globals)
    code, numbers = "".join(lines[line - 1 : line]).strip(), ""
    # The parts of the student's formula are run again, and may fail in any way. The value is then shown alone.
    with contextlib.suppress(Exception, Mistake):
        function, statement = _statement_at(ast.parse("".join(lines)), line)
        code, numbers = ast.unparse(statement), _Sum(frame, function).worked(_formula_of(statement), value)
    return Assignment(line, code[:_LONGEST], numbers if len(numbers) <= _LONGEST else "", value)


def _statement_at(tree: ast.AST, line: int) -> tuple[ast.AST, ast.Assign | ast.AugAssign]:
    around = [node for node in ast.walk(tree) if isinstance(node, ast.stmt) and _holds(node, line)]
    functions = [node for node in around if isinstance(node, ast.FunctionDef)]
    return functions[-1], [node for node in around if isinstance(node, ast.Assign | ast.AugAssign)][-1]


def _holds(node: ast.stmt, line: int) -> bool:
    return node.lineno <= line <= (node.end_lineno or line)


def _formula_of(statement: ast.Assign | ast.AugAssign) -> ast.expr:
    if isinstance(statement, ast.Assign):
        return statement.value
    return ast.BinOp(ast.parse(ast.unparse(statement.target), mode="eval").body, statement.op, statement.value)


class _Sum:
    def __init__(self, frame: FrameType, function: ast.AST) -> None:
        self._names = {**frame.f_globals, **frame.f_locals}
        self._definitions = [
            (node.targets[0].id, node.value)
            for node in ast.walk(function)
            if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)
        ]

    def worked(self, formula: ast.expr, value: float) -> str:
        if not math.isclose(self._value_of(formula), value):
            return ""
        text = ast.unparse(self._with_numbers(formula, frozenset()))
        for plain, sign in _SIGNS.items():
            text = text.replace(plain, sign)
        return text

    def _with_numbers(self, node: ast.expr, opened: frozenset[str]) -> ast.expr:
        match node:
            case ast.BinOp(left, op, right) if all(isinstance(self._value_of(side), Real) for side in (left, right)):
                return ast.BinOp(self._with_numbers(left, opened), op, self._with_numbers(right, opened))
            case ast.IfExp(test, if_so, if_not):
                return self._with_numbers(if_so if self._value_of(test) else if_not, opened)
            case ast.Name(name) if name not in opened and (definition := self._definition_of(name)):
                return self._with_numbers(definition, opened | {name})
        return ast.Name(term(float(self._value_of(node))))

    def _definition_of(self, name: str) -> ast.expr | None:
        """Of a name such as `target`, if its formula still gives its value."""
        for defined, formula in self._definitions:
            if defined == name and isinstance(formula, ast.BinOp | ast.IfExp) and not _uses(formula, name):
                with contextlib.suppress(Exception, Mistake):
                    if self._value_of(formula) == self._names[name]:
                        return formula
        return None

    def _value_of(self, node: ast.expr) -> Any:
        expression = ast.fix_missing_locations(ast.Expression(copy.deepcopy(node)))
        return eval(compile(expression, "<sum>", "eval"), self._names)


def _uses(formula: ast.expr, name: str) -> bool:
    return any(isinstance(node, ast.Name) and node.id == name for node in ast.walk(formula))
