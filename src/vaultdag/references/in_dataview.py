"""Finding the references in the `FROM` clause of a Dataview query."""

import re

from vaultdag.references.reference import Kind, Reference, Spelling, read_reference
from vaultdag.syntax.links import WIKILINK
from vaultdag.syntax.tags import TAG

# One piece of a query. A word takes its dots and dashes, so that `mail.from` is no keyword.
_TOKEN = re.compile(
    rf"""(?P<comment>//[^\n]*+)
       | (?P<csv>(?i:csv)\([^()\n]*+\))
       | (?P<string>"(?:[^"\\\n]|\\.)*+")
       | (?P<link>\[\[\]\]|{WIKILINK})
       | (?P<tag>\#(?-x:{TAG}))
       | \w[\w.-]*+
       | \S""",
    re.VERBOSE,
)
_ESCAPE = re.compile(r"""\\(["\\])""")

_QUERY_TYPES = ("table", "list", "task", "calendar")
_LATER_CLAUSES = ("where", "sort", "group", "flatten", "limit")
_BEFORE_SOURCE = ("(", "-", "!", "outgoing")
_BETWEEN_SOURCES = ("and", "or", "&", "|")

_Token = re.Match[str]


def find_in_dataview(text: str) -> list[Reference]:
    """Return the folders, tags and notes that a query's `FROM` clause names, in order."""
    tokens = [token for token in _TOKEN.finditer(text) if not token["comment"]]
    words = [token[0].lower() for token in tokens]
    if not words or words[0] not in _QUERY_TYPES:
        return []
    for number, word in enumerate(words):
        # A column may be called `from` too, but then no source follows it.
        if word == "from" and (sources := _take_sources(tokens, number + 1)):
            return [reference for source in sources if (reference := _read_source(source))]
        if word in _LATER_CLAUSES and text[tokens[number].start() - 1] == "\n":
            break
    return []


def _take_sources(tokens: list[_Token], start: int) -> list[_Token]:
    """Return the sources from `start` on, up to the first token that cannot be in the clause.

    Many fences are never closed, so what follows the clause may be any text.
    """
    sources = []
    expects_source = True
    for number in range(start, len(tokens)):
        token = tokens[number]
        word = token[0].lower()
        if expects_source and token.lastgroup:
            sources.append(token)
            expects_source = False
        elif word in _BETWEEN_SOURCES:
            expects_source = True
        elif word not in (_BEFORE_SOURCE if expects_source else (")",)):
            break
    return sources


def _read_source(token: _Token) -> Reference | None:
    """Return the reference that one source makes, if it makes one."""
    if token["string"]:
        path = _ESCAPE.sub(r"\1", token[0][1:-1])
        return read_reference(Kind.SOURCE, path, Spelling.DOUBLE_QUOTED, token.span())
    if token["csv"]:
        return None
    kind = Kind.TAG if token["tag"] else Kind.LINK
    return read_reference(kind, token[0], Spelling.BARE, token.span())
