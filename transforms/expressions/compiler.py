"""An expression's tree to a polars expression for one table."""

import operator
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import polars as pl

from qkb.errors import OnefoldError, did_you_mean
from qkb.readings import Reading
from transforms.conversion import ColumnType, converted, formatted, reading_of
from transforms.expressions.functions import ARGUMENTS, FUNCTIONS, OTHER_NAMES
from transforms.expressions.operands import Cell, Choice, Computed, Given, Operand, calculated, once, shared_kind
from transforms.expressions.syntax import Node, parse
from transforms.headings import find_column
from transforms.table import ROW, Table

_COMPARISONS = {
    "=": operator.eq, "<>": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
    "IS": pl.Expr.eq_missing,
}  # fmt: skip
_TYPES: dict[str, ColumnType] = {
    "TEXT": "text", "VARCHAR": "text", "STRING": "text", "INTEGER": "integer", "INT": "integer", "BIGINT": "integer",
    "NUMBER": "number", "NUMERIC": "number", "DECIMAL": "number", "FLOAT": "number", "DOUBLE": "number",
    "DATE": "date", "TIMESTAMP": "datetime", "DATETIME": "datetime", "BOOLEAN": "flag",
}  # fmt: skip
_OVER_ROWS = ("SUM", "COUNT", "AVG", "MIN", "MAX")


def condition(expression: str | Node, table: Table, params: Mapping[str, str]) -> pl.Expr:
    """As in SQL, it is null where a blank leaves the answer open."""
    return _in_every_row(_Compiler(table, params).whole(expression).to("flag"))


def calculation(expression: str, table: Table, params: Mapping[str, str]) -> pl.Expr:
    result = _Compiler(table, params).whole(expression)
    return _in_every_row(result.to(result.kind or "text"))


def reading_of_result(expression: str, table: Table) -> Reading | None:
    """A copy of a column is read as the column is, and formatted text as it was written."""
    tree = parse(expression)
    if tree.kind == "column":
        return table.readings.get(find_column(tree.value, table.columns))
    is_formatted = (tree.kind, tree.value) == ("call", "FORMAT") and tree.parts[1].kind == "text"
    return reading_of(tree.parts[1].value) if is_formatted else None


def _in_every_row(value: pl.Expr) -> pl.Expr:
    """A constant too gives a value for each row."""
    return value if value.meta.root_names() else pl.when(pl.col(ROW).is_not_null()).then(value)


@dataclass
class _Compiler:
    table: Table
    params: Mapping[str, str]
    cells: dict[str, Cell] = field(default_factory=dict)  # so that a column is settled once

    def whole(self, expression: str | Node) -> Operand:
        try:
            return self.operand(parse(expression) if isinstance(expression, str) else expression)
        except RecursionError as error:
            raise OnefoldError("The expression is too long. Spread it over several steps.") from error

    def operand(self, node: Node) -> Operand:
        if node.kind == "call":
            return self.call(OTHER_NAMES.get(node.value, node.value), node.parts)
        parts = [self.operand(part) for part in node.parts]
        match node.kind:
            case "column":
                return self.column(node.value)
            case "text":
                return Given(node.value)
            case "parameter" if node.value not in self.params:
                advice = did_you_mean(node.value, self.params)
                raise OnefoldError(f'There is no parameter "{node.value}". {advice}'.strip())
            case "parameter":
                return Given(str(self.params[node.value]))
            case "number":
                return self.computed(Given(node.value).to("number"))
            case "constant":
                return self.computed(pl.lit(node.value == "TRUE")) if node.value in ("TRUE", "FALSE") else Given(None)
            case "arithmetic":
                return calculated(self.table, node.value, *parts)
            case "compare":
                return self.computed(_compared(node.value, *parts))
            case "IN":
                return self.computed(_among(*parts))
            case "EQUALS_ANY":
                return self.computed(_equals_any(*parts))
            case "LIKE":
                pattern = _like(*(self.fixed(part, "LIKE") for part in node.parts[1:]))
                return self.computed(parts[0].to("text").str.contains("(?i)" * (node.value == "ILIKE") + pattern))
            case "NOT":
                return self.computed(~parts[0].to("flag"))
            case "AND" | "OR":
                combined = pl.all_horizontal if node.kind == "AND" else pl.any_horizontal
                return self.computed(combined(part.to("flag") for part in parts))
            case "CASE":
                return Choice([*parts[1::2], parts[-1]], partial(_case, [test.to("flag") for test in parts[:-1:2]]))
        return self.cast(parts[0], node.value, lenient=node.kind == "TRY_CAST")

    def computed(self, value: pl.Expr) -> Computed:
        return Computed(self.table, value)

    def column(self, name: str) -> Operand:
        column = find_column(name, self.table.columns, f"If you mean text, write '{name}'.")
        if self.table.schema[column] != pl.String:
            value = pl.col(column)
            return self.computed(value.fill_nan(None) if self.table.schema[column].is_float() else value)
        return self.cells.setdefault(column, Cell(self.table, column))

    def fixed(self, node: Node, user: str) -> str:
        if node.kind in ("text", "number"):
            return node.value
        if node.kind == "parameter":
            return str(pl.select(self.operand(node).to("text")).item())
        raise OnefoldError(f"{user} takes a fixed value there, such as text in single quotes, not a column.")

    def through(self, operand: Operand, read: Callable[[Table, str], pl.Expr]) -> Operand:
        """By the logic of a step, which works on a column."""
        if isinstance(operand, Cell):
            return self.computed(read(self.table, operand.column))
        return self.computed(self.computed(_in_every_row(operand.to(operand.kind or "text"))).as_column(read))

    def cast(self, operand: Operand, type_name: str, lenient: bool) -> Operand:
        if type_name not in _TYPES:
            raise OnefoldError(f"There is no type {type_name}. {did_you_mean(type_name, _TYPES)}")
        to = _TYPES[type_name]
        if to == "integer" and operand.kind == "number":
            return self.computed(operand.to("number").cast(pl.Int64, strict=False))
        return self.through(operand, partial(converted, to=to, lenient=lenient))

    def call(self, name: str, nodes: Sequence[Node]) -> Operand:
        if name in _OVER_ROWS:
            raise OnefoldError(f"An expression works on one row. For {name} over many, add a Summarize step.")
        if name not in FUNCTIONS:
            raise OnefoldError(f"There is no function {name}. {did_you_mean(name, FUNCTIONS)}")
        function = FUNCTIONS[name]
        wanted = re.findall(r"\w+", function.arguments)
        if "..." in function.arguments:
            wanted += wanted[-1:] * (len(nodes) - len(wanted))
        if not len(wanted) - function.arguments.count("[") <= len(nodes) <= len(wanted):
            raise OnefoldError(f"{name} is written {name}({function.arguments}).")
        if function.build is None:
            return self.of_any_kind(name, nodes)
        roles = [ARGUMENTS[role] for role in wanted[: len(nodes)]]
        fixed = {place: self.fixed(nodes[place], name) for place, role in enumerate(roles) if role == "fixed"}
        values = [self.operand(node).to(role) for node, role in zip(nodes, roles, strict=True) if role != "fixed"]
        return self.computed(once(self.table, partial(_called, function.build, fixed), *values))

    def of_any_kind(self, name: str, nodes: Sequence[Node]) -> Operand:
        blank = Node("constant", "NULL")
        if name == "IF":
            return self.operand(Node("CASE", parts=(*nodes, blank)[:3]))
        if name == "NULLIF":
            return self.operand(Node("CASE", parts=(Node("compare", "=", tuple(nodes)), blank, nodes[0])))
        if name == "FORMAT":
            return self.through(self.operand(nodes[0]), partial(formatted, pattern=self.fixed(nodes[1], name)))
        options = [self.operand(node) for node in nodes]
        if name == "COALESCE":
            return Choice(options, pl.coalesce)
        kind = shared_kind(options, for_equality=False)
        extreme = pl.max_horizontal if name == "GREATEST" else pl.min_horizontal
        return self.computed(extreme(option.to(kind) for option in options))


def _called(build: Callable[..., pl.Expr], fixed: Mapping[int, str], *values: pl.Expr) -> pl.Expr:
    arguments: list[pl.Expr | str] = list(values)
    for place, text in fixed.items():
        arguments.insert(place, text)
    return build(*arguments)


def _compared(sign: str, left: Operand, right: Operand) -> pl.Expr:
    for one, other in ((left, right), (right, left)):
        if sign in ("=", "<>", "IS") and isinstance(other, Given) and not other.text:  # = '' asks for blanks
            blank = one.to(one.kind or "text").is_null()
            return ~blank if sign == "<>" else blank
    kind = shared_kind([left, right], for_equality=sign in ("=", "<>", "IS"))
    return _COMPARISONS[sign](left.to(kind), right.to(kind))  # type: ignore[no-any-return]


def _among(subject: Operand, *options: Operand) -> pl.Expr:
    blanks = [option for option in options if isinstance(option, Given) and not option.text]
    others = [option for option in options if not (isinstance(option, Given) and not option.text)]
    kind = shared_kind([subject, *others], for_equality=True)
    value = subject.to(kind)
    if kind == "text" and all(isinstance(option, Given) for option in others):
        tests = [value.is_in([option.text for option in others if isinstance(option, Given)])]
    else:
        tests = [value == option.to(kind) for option in others]
    return pl.any_horizontal(*tests, *(_compared("=", subject, blank) for blank in blanks))


def _equals_any(subject: Operand, *options: Operand) -> pl.Expr:
    """For a form's condition, where a value that is of another kind than the column is no mistake."""
    fitting = [option for option in options if option.likely() != "text" and option.likely() == subject.likely()]
    return _among(subject, *fitting) if fitting else pl.lit(False)


def _like(pattern: str, escape: str = "") -> str:
    wild = {"%": ".*", "_": "."}
    pieces = re.findall(f"{re.escape(escape)}.|." if escape else ".", pattern, re.DOTALL)
    return "(?s)^" + "".join(wild.get(piece) or pl.escape_regex(piece[-1]) for piece in pieces) + "$"


def _case(tests: Sequence[pl.Expr], results: Sequence[pl.Expr]) -> pl.Expr:
    chosen = results[-1]
    for test, result in reversed(list(zip(tests, results, strict=False))):
        chosen = pl.when(test).then(result).otherwise(chosen)
    return chosen
