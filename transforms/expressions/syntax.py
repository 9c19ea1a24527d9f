"""The text of an expression to a tree."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from qkb.errors import OnefoldError

KEYWORDS = frozenset(
    [
        "AND",
        "OR",
        "NOT",
        "IS",
        "NULL",
        "IN",
        "BETWEEN",
        "LIKE",
        "ILIKE",
        "CASE",
        "WHEN",
        "THEN",
        "ELSE",
        "END",
        "TRUE",
        "FALSE",
        "CURRENT_DATE",
    ]
)
DEEPEST = 60
TOKEN = re.compile(
    r"""(?P<comment>--[^\n]*|/\*.*?\*/)
    |(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?(?!\w))
    |(?P<text>'(?:[^']|'')*')
    |(?P<column>"(?:[^"]|"")+"|\[[^]]+]|`[^`]+`)
    |(?P<parameter>\$\{[^{}]+})
    |(?P<word>\w+)
    |(?P<sign><>|[<>!=]=|\|\||::|\S)""",
    re.VERBOSE | re.DOTALL,
)
_COMPARISONS = {"=": "=", "==": "=", "<>": "<>", "!=": "<>", "<": "<", "<=": "<=", ">": ">", ">=": ">="}
_ARITHMETIC = (("||",), ("+", "-"), ("*", "/", "%"))  # the later bind more tightly
_ADVICE = {
    "'": "A quote opens and never closes. A quote inside text is written twice: 'O''Brill'.",
    '"': "A column's name opens with \" and never closes.",
    **dict.fromkeys("‘’“”", "Use straight quotes: 'text' and \"column\"."),
    "&": "Write AND between conditions, and || to join texts.",
}


class Node(NamedTuple):
    kind: str  # number, text, column, parameter, constant, call, or an operator
    value: str = ""
    parts: tuple[Node, ...] = ()
    span: tuple[int, int] = (0, 0)  # of a column's name in the text


def parse(text: str) -> Node:
    parser = _Parser(text)
    tree = parser.either()
    if parser.tokens:
        raise parser.unexpected("an operator such as =, + or AND")
    return tree


def quoted(column: str) -> str:
    """As an expression must spell it."""
    plain = re.fullmatch(r"[^\W\d]\w*", column) and column.upper() not in KEYWORDS
    return column if plain else '"' + column.replace('"', '""') + '"'


def columns_in(text: str) -> list[str]:
    return list(dict.fromkeys(node.value for node in _columns(text)))


def renamed(text: str, old: str, new: str) -> str:
    for node in sorted(_columns(text), key=lambda node: node.span, reverse=True):
        if node.value.strip().casefold() == old.strip().casefold():
            text = text[: node.span[0]] + quoted(new) + text[node.span[1] :]
    return text


def _columns(text: str) -> Iterator[Node]:
    """None, of an expression that is unfinished."""
    try:
        waiting = [parse(text)]
    except OnefoldError:
        return
    while waiting:
        node = waiting.pop()
        waiting += reversed(node.parts)
        if node.kind == "column":
            yield node


class _Parser:
    """A method for each level of binding, from the loosest."""

    def __init__(self, text: str) -> None:
        self.tokens = [token for token in TOKEN.finditer(text) if token.lastgroup != "comment"][::-1]
        self.depth = 0

    def take(self, *wanted: str) -> str | None:
        return self.tokens.pop()[0].upper() if self.tokens and self.tokens[-1][0].upper() in wanted else None

    def expect(self, wanted: str) -> None:
        if not self.take(wanted):
            raise self.unexpected(wanted if wanted.isalpha() else f'"{wanted}"')

    def unexpected(self, wanted: str) -> OnefoldError:
        if not self.tokens:
            return OnefoldError(f"The expression ends too early: {wanted} should follow.")
        found = self.tokens[-1]
        spaced = found.lastgroup == "word" and re.search(r"\w\s+$", found.string[: found.start()])
        hint = " A column's name with spaces goes in double quotes, and text in single ones." if spaced else ""
        return OnefoldError(_ADVICE.get(found[0]) or f"The expression has {found[0]} where {wanted} should be.{hint}")

    def either(self) -> Node:
        self.depth += 1
        if self.depth > DEEPEST:
            raise OnefoldError(f"The expression is nested over {DEEPEST} deep. Spread it over several steps.")
        parts = [self.both()]
        while self.take("OR"):
            parts.append(self.both())
        self.depth -= 1
        return Node("OR", parts=tuple(parts)) if parts[1:] else parts[0]

    def both(self) -> Node:
        parts = [self.negation()]
        while self.take("AND"):
            parts.append(self.negation())
        return Node("AND", parts=tuple(parts)) if parts[1:] else parts[0]

    def negation(self) -> Node:
        negated = False
        while self.take("NOT"):
            negated = not negated
        return _negated(self.comparison(), negated)

    def comparison(self) -> Node:
        left = self.arithmetic()
        if sign := self.take(*_COMPARISONS):
            return Node("compare", _COMPARISONS[sign], (left, self.arithmetic()))
        if self.take("IS"):
            negated = bool(self.take("NOT"))
            if self.take("DISTINCT"):
                self.expect("FROM")
                return _negated(Node("compare", "IS", (left, self.arithmetic())), not negated)
            if not (constant := self.take("NULL", "BLANK", "TRUE", "FALSE")):
                raise self.unexpected("NULL")
            return _negated(Node("compare", "IS", (left, Node("constant", constant))), negated)
        negated = bool(self.take("NOT"))
        if self.take("IN"):
            self.expect("(")
            return _negated(Node("IN", parts=(left, *self.listed())), negated)
        if self.take("BETWEEN"):
            low = Node("compare", ">=", (left, self.arithmetic()))
            self.expect("AND")
            return _negated(Node("AND", parts=(low, Node("compare", "<=", (left, self.arithmetic())))), negated)
        if like := self.take("LIKE", "ILIKE"):
            pattern, escape = self.arithmetic(), [self.term()] if self.take("ESCAPE") else []
            return _negated(Node("LIKE", like, (left, pattern, *escape)), negated)
        if negated:
            raise self.unexpected("IN, BETWEEN or LIKE")
        return left

    def arithmetic(self, level: int = 0) -> Node:
        if level == len(_ARITHMETIC):
            return self.signed()
        left = self.arithmetic(level + 1)
        while sign := self.take(*_ARITHMETIC[level]):
            parts = (left, self.arithmetic(level + 1))
            if sign == "||":
                left = Node("call", "CONCAT", (*left.parts, parts[1]) if left[:2] == ("call", "CONCAT") else parts)
            else:
                left = Node("arithmetic", sign, parts)
        return left

    def signed(self) -> Node:
        sign, term = self.take("-", "+"), self.term()
        while self.take("::"):
            term = Node("CAST", self.type_name(), (term,))
        if sign != "-":
            return term
        plain = term.kind == "number" and not term.value.startswith("-")
        return Node("number", f"-{term.value}") if plain else Node("arithmetic", "*", (term, Node("number", "-1")))

    def term(self) -> Node:
        if self.take("("):
            inner = self.either()
            self.expect(")")
            return inner
        if self.take("CASE"):
            return self.case()
        if constant := self.take("NULL", "TRUE", "FALSE"):
            return Node("constant", constant)
        if self.take("CURRENT_DATE"):
            return Node("call", "TODAY")
        if self.take("SELECT"):
            raise OnefoldError("An expression works on one row, so it cannot hold a SELECT.")
        if not self.tokens or self.tokens[-1].lastgroup == "sign" or self.tokens[-1][0].upper() in KEYWORDS:
            raise self.unexpected("a column or a value")
        token = self.tokens.pop()
        kind, text = token.lastgroup or "", token[0]
        if kind == "word":
            return self.named(text, token.span())
        if kind in ("text", "column"):
            text = text[1:-1].replace(text[-1] * 2, text[-1])
        return Node(kind, text[2:-1] if kind == "parameter" else text, span=token.span())

    def named(self, word: str, span: tuple[int, int]) -> Node:
        name = word.upper()
        if name in ("DATE", "TIMESTAMP") and self.tokens and self.tokens[-1].lastgroup == "text":
            return Node("CAST", name, (self.term(),))
        if not self.take("("):
            return Node("column", word, span=span)
        if name not in ("CAST", "TRY_CAST", "EXTRACT"):
            return Node("call", name, () if self.take(")") else self.listed())
        first = self.either()
        self.expect("FROM" if name == "EXTRACT" else "AS")
        if name == "EXTRACT":
            node = Node("call", first.value.upper(), (self.either(),))
        else:
            node = Node(name, self.type_name(), (first,))
        self.expect(")")
        return node

    def listed(self) -> tuple[Node, ...]:
        parts = [self.either()]
        while self.take(","):
            parts.append(self.either())
        self.expect(")")
        return tuple(parts)

    def case(self) -> Node:
        """Its parts are each condition with its result, and last the result for all other rows."""
        subject, parts = None, list[Node]()
        if not self.take("WHEN"):
            subject = self.either()
            self.expect("WHEN")
        while not parts or self.take("WHEN"):
            test = self.either()
            self.expect("THEN")
            parts += [Node("compare", "=", (subject, test)) if subject else test, self.either()]
        parts.append(self.either() if self.take("ELSE") else Node("constant", "NULL"))
        self.expect("END")
        return Node("CASE", parts=tuple(parts))

    def type_name(self) -> str:
        if not self.tokens or self.tokens[-1].lastgroup != "word":
            raise self.unexpected("a type such as TEXT, INTEGER, NUMBER or DATE")
        return self.tokens.pop()[0].upper()


def _negated(node: Node, negated: bool) -> Node:
    return Node("NOT", parts=(node,)) if negated else node
