"""The values that Python code states outright. The code is parsed, and never run."""

import ast
import re
import warnings

from fabl.errors import InputError
from fabl.maze.formats.code.values import SOME_CELLS, Changes, Computed, Named, collect
from fabl.maze.model import MAX_SIDE

MAX_DEPTH = 40
MAX_TOKENS = 2 * (MAX_SIDE + 8) ** 2
STRING = r"""(?:'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+")"""
# The parser needs about 1 kB for each token, so it gets long rows one at a time, and the rest must be short.
_MOST_AT_ONCE = 100_000
_CELLS = rf"""(?:[^][(){{}}'"#]|{STRING}){{60,20000}}+"""
_TOKEN = re.compile(
    rf"""(?P<row>\[{_CELLS}\]|(?<![\w\])])\({_CELLS}\))|"{{3}}(?s:.*?)(?:"{{3}}|\Z)|'{{3}}(?s:.*?)(?:'{{3}}|\Z)"""
    rf"""|{STRING}|['"].*|#.*|\w+|\S"""
)
_PIECE = re.compile(r"\w+|[^\w\s'\",]")
_PLACING = re.compile(r"(add|set|put|place)[_A-Z]|(Cell|Point|Pos|Position|State)$")
_FILE = "<maze>"
_ROW = "__row_"
_WRAPPERS = {"array", "asarray", "matrix", "tensor", "DataFrame", "list", "tuple", "set", "str_", "int64", "float64"}
_AS_IT_IS = {"astype", "tolist", "copy", "strip", "lstrip", "rstrip", "splitlines"}
_TURNS = {"T", "transpose", "reshape", "flip", "flipud", "fliplr", "rot90", "pad", "kron", "repeat", "tile", "where"}
_TURNS |= {"reversed", "zip", "invert", "logical_not", "replace", "vstack", "hstack"}
_CHANGES = {"append", "insert", "extend", "pop", "remove", "reverse", "add"}
_COPIES = {"copy", "deepcopy", "array", "astype", "tolist", "list"}
_CONSTANTS = {"true": True, "false": False, "null": None, "nan": None, "NaN": None, "inf": None, "Inf": None}

# The parser warns of such things as a backslash in a drawing.
warnings.filterwarnings("ignore", module=_FILE)


def too_long() -> InputError:
    return InputError(
        f"The code is too long, or has too many lists within lists. The limit is {MAX_SIDE} × {MAX_SIDE} cells."
    )


class Script:
    """Raises `SyntaxError` if the source is not Python."""

    def __init__(self, source: str) -> None:
        self.values: list[Named] = []
        self.changes: Changes = {}
        self._rows: list[str] = []
        self._known: dict[str, object] = {}
        self._seen: dict[ast.AST, object] = {}
        try:
            self._visit(_parse(self._without_rows(source)), "", 0)
        except (RecursionError, MemoryError):  # the parser's own stack is full
            raise too_long() from None

    def _without_rows(self, source: str) -> str:
        tokens = cells = depth = 0

        def replace(token: re.Match[str]) -> str:
            nonlocal tokens, cells, depth
            word = token[0]
            # What stands in the braces of an f-string is parsed too.
            tokens += len(word) if "{" in word[1:] else 1
            depth += (word in ("(", "[", "{")) - (word in (")", "]", "}"))
            cells += max(word.count(","), len(_PIECE.findall(word)) // 4) if token["row"] else 0
            if tokens > _MOST_AT_ONCE or depth > MAX_DEPTH or 2 * cells > MAX_TOKENS:
                raise too_long()
            if not token["row"] or "=" in word or word.count(",") < 16:
                tokens += len(word) // 2 if token["row"] else 0
                return word
            self._rows.append(word)
            return f"({_ROW}{len(self._rows) - 1}" + "\n" * word.count("\n") + ")"

        return _TOKEN.sub(replace, source)

    def _visit(self, node: ast.AST, name: str, owner: int) -> None:
        """`name` is what the nearest assignment or keyword calls the node."""
        if isinstance(node, ast.expr | ast.stmt) and _names_cells(node):
            self.values.append(Named("", SOME_CELLS, node.lineno, owner))
        match node:
            case (
                ast.Assign(targets=[*_, target], value=value) | ast.AnnAssign(target=target, value=ast.expr() as value)
            ):
                self._assign(target, value, owner)
            case ast.AugAssign(target=target):
                self.changes.setdefault((_name(target), owner), node.lineno)
            case ast.FunctionDef(args=arguments, body=body):
                for argument, default in zip(arguments.args[::-1], arguments.defaults[::-1], strict=False):
                    self._known[argument.arg] = self._value(default)
                    self._visit(default, argument.arg, id(node))
                for statement in body:
                    self._visit(statement, "", id(node))
            case ast.keyword(arg=str(key), value=value):
                self._visit(value, key, owner)
            case ast.Expr(value=ast.Call(func=ast.Attribute(value=target, attr=method))) if method in _CHANGES:
                self.changes.setdefault((_name(target), owner), node.lineno)
            case ast.Expr(value=ast.Tuple(elts=[ast.List() as row])):
                self._visit(row, "", owner)
            case ast.Expr(value=ast.Tuple(elts=[first, *_]) as row) if _is_bare(row, first):
                pass  # a line of CSV
            case ast.For(body=body) | ast.While(body=body):
                for statement in body:
                    self._visit(statement, "", owner)
            case ast.expr() if not isinstance(found := self._value(node), Computed):
                if name or not isinstance(node, ast.Name) or node.id.startswith(_ROW):
                    collect(self.values, Named(name, found, node.lineno, owner))
            case _:
                if isinstance(node, ast.expr) and _turns(node):
                    self.changes.setdefault((name, owner), node.lineno)
                for child in ast.iter_child_nodes(node):
                    if not isinstance(node, ast.Call) or child is not node.func or isinstance(child, ast.Attribute):
                        self._visit(child, name, owner)

    def _assign(self, target: ast.expr, value: ast.expr, owner: int) -> None:
        if isinstance(target, ast.Subscript):
            self.changes.setdefault((_name(target), owner), target.lineno)
        elif isinstance(target, ast.Tuple):
            for inner, part in zip(target.elts, value.elts if isinstance(value, ast.Tuple) else (), strict=False):
                self._assign(inner, part, owner)
        else:
            name, found, count = _name(target), self._value(value), len(self.values)
            self._visit(value, name, owner)
            if isinstance(found, Computed):
                # The numbers in a call are not the value, but a maze in it is still the maze.
                self.values[count:] = [
                    named._replace(name="") if named.name == name and not _has_rows(named.value) else named
                    for named in self.values[count:]
                ]
                self.values.append(Named(name, found, value.lineno, owner))
            if _copies(value) and not isinstance(value, ast.Subscript):  # a slice shares its rows
                self.values[count:] = [named._replace(is_copy=True) for named in self.values[count:]]
            self._known[name] = found

    def _value(self, node: ast.expr) -> object:
        if node not in self._seen:
            self._seen[node] = self._work_out(node)
        return self._seen[node]

    def _work_out(self, node: ast.expr) -> object:
        match node:
            case ast.Constant(value=value):
                return value.decode("latin-1") if isinstance(value, bytes) else value
            case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Set(elts=items):
                return [self._item(item) for item in items]
            case ast.Dict(keys=keys, values=values):
                names = [_key(self._value(key)) if key else None for key in keys]
                pairs = zip(names, values, strict=True)
                return {name: self._value(item) for name, item in pairs if isinstance(name, str | int)}
            case ast.Name(id=name) if name.startswith(_ROW) and name[len(_ROW) :] in map(str, range(len(self._rows))):
                return self._row(self._rows[int(name[len(_ROW) :])], node.lineno)
            case ast.Attribute(value=inner, attr="shape") if isinstance(rows := self._value(inner), list):
                return [len(rows), len(rows[0])] if rows and isinstance(rows[0], list) else [len(rows)]
            case ast.Name(id=name) | ast.Attribute(attr=name) if name not in _TURNS or isinstance(node, ast.Name):
                return self._known.get(name, _CONSTANTS.get(name, Computed(node.lineno)))
            case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=operand):
                number = self._value(operand)
                if number is None or (isinstance(number, int | float) and abs(number) < 1e30):
                    return number and (-number if isinstance(sign, ast.USub) else f"+{number}")
            case ast.BinOp(left=left, op=operation, right=right):
                return _combined(self._value(left), operation, self._value(right), node.lineno)
            case ast.Subscript(value=inner, slice=index):
                items_of, at = self._value(inner), self._value(index)
                if isinstance(items_of, list) and isinstance(at, int) and -len(items_of) <= at < len(items_of):
                    return Computed(node.lineno) if isinstance(inner, ast.List) else items_of[at]
            case ast.Call(func=function, args=arguments):
                return self._called(function, [self._value(argument) for argument in arguments])
        return Computed(node.lineno)

    def _row(self, source: str, line: int) -> object:
        statement = _parse(source).body[0]
        items = getattr(getattr(statement, "value", None), "elts", None)
        return Computed(line) if items is None else [self._item(item) for item in items]

    def _item(self, node: ast.expr) -> object:
        """In a list, a name that is not defined is a symbol."""
        value = self._value(node) if isinstance(node, ast.List | ast.Tuple | ast.Dict) else self._work_out(node)
        is_symbol = isinstance(node, ast.Name | ast.Attribute) and isinstance(value, Computed)
        return _name(node) if is_symbol and _name(node) not in self._known else value

    def _called(self, function: ast.expr, arguments: list[object]) -> object:
        name = _name(function)
        inner = self._value(function.value) if isinstance(function, ast.Attribute) else None
        match name, inner, arguments:
            case "list", _, [str(text)]:
                return list(text[: MAX_SIDE + 1])
            case _, _, [first, *_] if name in _WRAPPERS or name == "dedent":
                return first
            case "len", _, [list() | str() as items]:
                return len(items)
            case "float", _, ["nan" | "inf" | "-inf"]:
                return None
            case "split", str(), ["\n"]:
                return inner
            case "split", str(text), []:
                return text.split(maxsplit=MAX_SIDE)
            case "reshape", list(flat), [int(rows), int(cols)] | [[int(rows), int(cols)]]:
                if 0 < rows <= MAX_SIDE and rows * cols == len(flat) and not _has_rows(flat):
                    return [flat[at : at + cols] for at in range(0, len(flat), cols or 1)]
            case _, list() | str(), _ if name in _AS_IT_IS:
                return inner
        return Computed(function.lineno)


def _parse(source: str) -> ast.Module:
    try:
        return ast.parse(source, _FILE)
    except ValueError as error:
        raise SyntaxError from error


def _name(node: ast.expr) -> str:
    match node:
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return name
        case ast.Subscript(value=inner):
            return _name(inner)
    return ""


def _key(value: object) -> object:
    """A place as text, as JSON has it."""
    match value:
        case [int(row), int(col)] if abs(row) + abs(col) < 10**9:
            return f"({row}, {col})"
    return value


def _names_cells(node: ast.AST) -> bool:
    """Such as `R[2, 2] = -10`, `state in [(2, 2)]` and `[(3, i) for i in range(9)]`."""
    match node:
        case ast.Call(
            func=function, args=[ast.Constant(int()), ast.Constant(int()), *_] | [ast.Tuple(elts=[_, _]), *_]
        ):
            return bool(_PLACING.match(_name(function)))
        case ast.Assign(
            targets=[ast.Subscript(value=ast.Subscript(slice=ast.Constant(int())), slice=ast.Constant(int()))]
        ):
            return True
        case (
            ast.Assign(targets=[ast.Subscript(slice=place)])
            | ast.Expr(value=ast.Call(func=ast.Attribute(attr="append" | "add"), args=[place]))
            | ast.Compare(comparators=[ast.List(elts=[ast.Tuple() | ast.List() as place, *_])])
            | ast.Compare(comparators=[ast.Set(elts=[place, *_]) | ast.Tuple(elts=[ast.Tuple() as place, *_])])
            | ast.Compare(ops=[ast.Eq() | ast.NotEq()], comparators=[place])
            | ast.ListComp(elt=place)
            | ast.SetComp(elt=place)
        ) if isinstance(place, ast.Tuple | ast.List) and len(place.elts) == 2:
            return any(isinstance(part, ast.Constant) and isinstance(part.value, int) for part in place.elts)
    return False


def _copies(node: ast.expr) -> bool:
    match node:
        case ast.Call(func=function):
            return _name(function) in _COPIES
        case ast.ListComp(elt=row):
            return _copies(row)
        case ast.Subscript(slice=ast.Slice(lower=None, upper=None, step=None)):
            return True
    return False


def _is_bare(row: ast.Tuple, first: ast.expr) -> bool:
    has_brackets = (row.lineno, row.col_offset) != (first.lineno, first.col_offset)
    return not has_brackets and isinstance(first, ast.Constant | ast.UnaryOp | ast.Name)


def _has_rows(value: object) -> bool:
    return isinstance(value, str) or (isinstance(value, list) and bool(value) and isinstance(value[0], list | str))


def _turns(node: ast.expr) -> bool:
    """Whether it makes another grid of a grid."""
    if isinstance(node, ast.Subscript):
        return isinstance(node.slice, ast.Slice | ast.Tuple) and isinstance(node.ctx, ast.Load) and not _copies(node)
    is_sum = isinstance(node, ast.BinOp | ast.UnaryOp | ast.Compare | ast.IfExp)
    return is_sum or _name(node.func if isinstance(node, ast.Call) else node) in _TURNS


def _combined(left: object, operation: ast.operator, right: object, line: int) -> object:
    """Such as `size - 1` and `[1] + [0] * 5`."""
    match left, operation, right:
        case int(), ast.Add() | ast.Sub(), int() if abs(left) + abs(right) < 10**9:
            return left + right if isinstance(operation, ast.Add) else left - right
        case list() | str(), ast.Mult(), int() if 0 <= right <= MAX_SIDE and len(left) * right <= MAX_SIDE:
            return Computed(line) if isinstance(left, list) and _has_rows(left) and len(left) > 1 else left * right
        case list(), ast.Add(), list() if len(left) + len(right) <= MAX_SIDE:
            return left + right
        case str(), ast.Add(), str() if len(left) + len(right) <= 8 * MAX_SIDE:
            return left + right
    return Computed(line)
