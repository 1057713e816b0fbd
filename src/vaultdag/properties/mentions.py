"""What counts as a use of a property that a rename cannot rewrite, such as one in Dataview."""

import re

from vaultdag.index.index import Index
from vaultdag.queries.base_reader import parse_base
from vaultdag.queries.bases import FaultKind
from vaultdag.refactor.mentions import Evidence, Occurrence
from vaultdag.refactor.results import MentionPlace
from vaultdag.syntax.facts import QueryLanguage, QueryText
from vaultdag.text import fold

# What comes before a property in a script or an inline query: `this.`, `page["` or `p.`.
_OWNER = re.compile(
    r"""(?:\b(?:this|page|p|row|note|frontmatter)|\b(?:current|page)\([^()]*\))\??(?:\.|\[["'])\Z"""
)
# What comes before and after a whole value in JSON or TOML. A key has a colon after it.
_VALUE_OPENING = re.compile(r"""["']\Z""")
_VALUE_CLOSING = re.compile(r"""["'](?!\s*:)""")


class PropertySubject:
    """A property, which queries, scripts, inline fields and plugins' settings may name."""

    def __init__(self, index: Index, name: str) -> None:
        self._index = index
        self._query_lines: dict[str, set[int]] = {}
        # Dataview also knows `Due date` as `due-date`.
        self.names = {fold(name), "-".join(fold(name).split())}

    def weigh(self, occurrence: Occurrence) -> Evidence | None:
        """Return how surely a word is the property."""
        excerpt = occurrence.excerpt
        if excerpt.place is MentionPlace.SETTINGS:
            is_value = _VALUE_OPENING.search(occurrence.before) and _VALUE_CLOSING.match(
                occurrence.after
            )
            return Evidence.POSSIBLE if is_value else None
        if excerpt.is_prose:
            is_inline_field = occurrence.after.startswith("::")
            return Evidence.CLEAR if is_inline_field or _is_in_template(occurrence) else None
        if excerpt.line in self._list_query_lines(excerpt.path):
            is_file_field = occurrence.before.endswith("file.")
            return None if is_file_field else Evidence.CLEAR
        is_script = excerpt.place in (MentionPlace.CODE, MentionPlace.CANVAS)
        if (is_script or excerpt.path.endswith(".js")) and _OWNER.search(occurrence.before):
            return Evidence.POSSIBLE
        return None

    def _list_query_lines(self, path: str) -> set[int]:
        """Return the lines of a file's Dataview queries, and the faulty lines of its bases."""
        if path not in self._query_lines:
            queries = self._index.facts(path).queries if self._index.has_file(path) else []
            self._query_lines[path] = {
                line for query in queries for line in _list_unparsed_lines(query)
            }
        return self._query_lines[path]


def _list_unparsed_lines(query: QueryText) -> list[int]:
    """Return the lines of a query in which properties cannot be found, and so are not renamed."""
    lines = [line for _, line, _ in query.origins]
    if query.language is QueryLanguage.DATAVIEW:
        return lines
    faults = parse_base(query.text).faults
    if any(fault.kind is FaultKind.YAML for fault in faults):
        return lines
    return [lines[0] + query.text.count("\n", 0, fault.offset) for fault in faults]


def _is_in_template(occurrence: Occurrence) -> bool:
    """Return whether a name is a property in Templater's `<% tp.frontmatter.name %>`."""
    return "<%" in occurrence.before and _OWNER.search(occurrence.before) is not None
