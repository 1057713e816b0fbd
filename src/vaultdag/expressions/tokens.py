"""Cutting an expression into tokens."""

import re
from enum import Enum
from typing import NamedTuple

from vaultdag.expressions.errors import ParseError


class TokenKind(Enum):
    """What a token is. The values name the groups of `_TOKEN`."""

    NUMBER = "number"
    STRING = "string"
    NAME = "name"
    SYMBOL = "symbol"
    REGEX = "regex"
    END = "end"


class Token(NamedTuple):
    """A piece of an expression, as it was typed."""

    kind: TokenKind
    text: str
    start: int

    @property
    def end(self) -> int:
        """The offset just past the token."""
        return self.start + len(self.text)


# A number takes a dot that follows it, so `1.abs()` does not parse, just as in Obsidian. A name may
# hold any character beyond ASCII but a space, since properties are named in every language.
_TOKEN = re.compile(
    r"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)
      | (?P<string>"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')
      | (?P<name>(?:[\w$]|[^\x00-\x7f\s])++)
      | (?P<symbol>&&|\|\||[=!<>]=|[-+*/%!<>()\[\].,])""",
    re.VERBOSE | re.DOTALL,
)
# A slash inside a regex must be escaped, or stand in a class such as `[a/]`.
_REGEX = re.compile(r"/(?:\\.|\[(?:\\.|[^\]\\\n])*+\]|[^/\\\[\n])++/[a-z]*+")
_SPACE = re.compile(r"\s*+")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|(.))", re.DOTALL)
_ESCAPED_LETTERS = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f"}

_ADVICE = {
    "=": 'use "==" to compare two values',
    "&": 'use "&&" for "and"',
    "|": 'use "||" for "or"',
    "{": "an object cannot be written in an expression",
    '"': "this quote is never closed",
    "'": "this quote is never closed",
}
# Phones and word processors put these for straight quotes. Read as a name, such a word would be a
# property that no note has, and would equal every other missing property.
_CURLY_QUOTES = "\u2018\u2019\u201a\u201c\u201d\u201e\u00ab\u00bb"


def tokenize(source: str) -> list[Token]:
    """Return an expression's tokens, the last of which is `END`. Raise ParseError if it cannot."""
    tokens: list[Token] = []
    offset = _skip_space(source, 0)
    while offset < len(source):
        follows_value = bool(tokens) and _ends_value(tokens[-1])
        tokens.append(_read_token(source, offset, follows_value=follows_value))
        offset = _skip_space(source, tokens[-1].end)
    return [*tokens, Token(TokenKind.END, "", len(source))]


def _skip_space(source: str, offset: int) -> int:
    """Return the offset of the first character at or after `offset` that is not white space."""
    space = _SPACE.match(source, offset)
    return space.end() if space else offset


def _ends_value(token: Token) -> bool:
    """Return whether a token can end a value, so that a slash after it is a division."""
    return token.kind is not TokenKind.SYMBOL or token.text in (")", "]")


def _read_token(source: str, offset: int, *, follows_value: bool) -> Token:
    """Return the token that begins at an offset."""
    character = source[offset]
    if character == "/" and not follows_value:
        regex = _REGEX.match(source, offset)
        if not regex:
            raise ParseError("this regular expression is never closed", offset)
        return Token(TokenKind.REGEX, regex[0], offset)
    if character in _CURLY_QUOTES:
        raise ParseError(f'put text between straight quotes ("), and not {character}', offset)
    match = _TOKEN.match(source, offset)
    if not match:
        raise ParseError(_ADVICE.get(character, f'"{character}" is not expected here'), offset)
    return Token(TokenKind(match.lastgroup), match[0], offset)


def unquote(literal: str) -> str:
    """Return the text that a string literal stands for."""

    def decode(escape: re.Match[str]) -> str:
        code, letter = escape.groups()
        return chr(int(code, 16)) if code else _ESCAPED_LETTERS.get(letter, letter)

    text = _ESCAPE.sub(decode, literal[1:-1])
    # Two escapes may be the halves of one character.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def quote(text: str, mark: str = '"') -> str:
    """Return the string literal for a text, between two of this quotation mark."""
    escaped = text.replace("\\", "\\\\").replace(mark, f"\\{mark}").replace("\n", "\\n")
    return f"{mark}{escaped}{mark}"
