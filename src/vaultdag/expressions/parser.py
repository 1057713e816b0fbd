"""Parsing an expression into a tree."""

from functools import lru_cache

from vaultdag.expressions.errors import ParseError
from vaultdag.expressions.nodes import (
    Binary,
    Call,
    ListLiteral,
    Literal,
    Member,
    Name,
    Node,
    RegexLiteral,
    Subscript,
    Unary,
    measure_depth,
)
from vaultdag.expressions.tokens import Token, TokenKind, tokenize, unquote
from vaultdag.text import nfc

MAX_CHARACTERS = 100_000
MAX_DEPTH = 150  # Both the parser and the interpreter recurse.

# An operator with a higher number binds more tightly.
_PRECEDENCE = {
    "||": 1,
    "&&": 2,
    **dict.fromkeys(("==", "!=", "<", "<=", ">", ">="), 3),
    **dict.fromkeys(("+", "-"), 4),
    **dict.fromkeys(("*", "/", "%"), 5),
}
_CONSTANTS = {"true": True, "false": False, "null": None}
_TOO_DEEP = f"it is nested more than {MAX_DEPTH} levels deep"


@lru_cache(maxsize=1024)
def parse(source: str) -> Node:
    """Return the tree of an expression. Raise ParseError, with an offset, if it has none."""
    if len(source) > MAX_CHARACTERS:
        raise ParseError(f"it is longer than {MAX_CHARACTERS:,} characters", 0)
    try:
        tree = _Parser(tokenize(source)).parse_all()
    except RecursionError:
        raise ParseError(_TOO_DEEP, 0) from None
    if measure_depth(tree) > MAX_DEPTH:
        raise ParseError(_TOO_DEEP, 0)
    return tree


class _Parser:
    """A recursive-descent parser. Each `_parse_…` method reads one piece and moves past it."""

    def __init__(self, tokens: list[Token]) -> None:
        self._tokens = tokens
        self._position = 0

    def parse_all(self) -> Node:
        """Return the tree of one expression that takes up all the tokens."""
        tree = self._parse_expression()
        if self._next.kind is not TokenKind.END:
            raise self._make_error("an operator")
        return tree

    def _parse_expression(self, weakest: int = 1) -> Node:
        """Read operands joined by operators whose precedence is at least `weakest`."""
        left = self._parse_unary()
        while _PRECEDENCE.get(self._next.text, 0) >= weakest:
            operator = self._take().text
            right = self._parse_expression(_PRECEDENCE[operator] + 1)
            left = Binary(left.start, right.end, operator, left, right)
        return left

    def _parse_unary(self) -> Node:
        """Read a value with any `!` and `-` before it."""
        if self._next.text not in ("!", "-"):
            return self._parse_suffixes(self._parse_value())
        operator = self._take()
        operand = self._parse_unary()
        return Unary(operator.start, operand.end, operator.text, operand)

    def _parse_suffixes(self, owner: Node) -> Node:
        """Read each `.name`, `.name(…)` and `[key]` that follows a value."""
        while self._next.text in (".", "["):
            if self._take().text == "[":
                key = self._parse_expression()
                owner = Subscript(owner.start, self._expect("]").end, owner, key)
                continue
            if self._next.kind is not TokenKind.NAME:
                raise self._make_error("a name")
            name = self._take()
            if self._next.text == "(":
                owner = self._parse_call(owner, name)
            else:
                owner = Member(owner.start, name.end, owner, nfc(name.text))
        return owner

    def _parse_value(self) -> Node:
        """Read a literal, a name, a call of a global function, or an expression in brackets."""
        if self._next.kind in (TokenKind.SYMBOL, TokenKind.END):
            return self._parse_brackets()
        token = self._take()
        if token.kind is TokenKind.NUMBER:
            return Literal(token.start, token.end, float(token.text))
        if token.kind is TokenKind.STRING:
            return Literal(token.start, token.end, nfc(unquote(token.text)))
        if token.kind is TokenKind.REGEX:
            source, _, flags = token.text.removeprefix("/").rpartition("/")
            return RegexLiteral(token.start, token.end, source, flags)
        if token.text in _CONSTANTS:
            return Literal(token.start, token.end, _CONSTANTS[token.text])
        if self._next.text == "(":
            return self._parse_call(None, token)
        return Name(token.start, token.end, nfc(token.text))

    def _parse_brackets(self) -> Node:
        """Read `(expression)` or a list."""
        if self._next.text == "(":
            self._take()
            inner = self._parse_expression()
            self._expect(")")
            return inner
        if self._next.text != "[":
            raise self._make_error("a value")
        opening = self._take()
        items = self._parse_items("]")
        return ListLiteral(opening.start, self._expect("]").end, items)

    def _parse_call(self, owner: Node | None, name: Token) -> Call:
        """Read the arguments that follow a function's name."""
        self._expect("(")
        arguments = self._parse_items(")")
        start = owner.start if owner else name.start
        return Call(start, self._expect(")").end, owner, name.text, name.start, arguments)

    def _parse_items(self, closing: str) -> tuple[Node, ...]:
        """Read expressions with commas between them, up to a closing bracket."""
        items = []
        while self._next.text != closing:
            items.append(self._parse_expression())
            if self._next.text != ",":
                break
            self._take()
        return tuple(items)

    @property
    def _next(self) -> Token:
        return self._tokens[self._position]

    def _take(self) -> Token:
        """Return the next token, and move past it."""
        token = self._next
        self._position += 1
        return token

    def _expect(self, symbol: str) -> Token:
        """Take the next token, which must be this symbol."""
        if self._next.text != symbol:
            raise self._make_error(f'"{symbol}"')
        return self._take()

    def _make_error(self, expected: str) -> ParseError:
        """Return the error for a next token that is not what was expected."""
        token = self._next
        if token.kind is TokenKind.END:
            return ParseError(f"it ends where {expected} is expected", token.start)
        return ParseError(f'{expected} is expected, and not "{token.text[:40]}"', token.start)
