"""Masking the cells of a view in which a formula may show a secret, or a private file's text."""

from collections.abc import Set

from vaultdag.diffs.diff import MASK
from vaultdag.expressions.nodes import Call, Literal, Member, Name, Node, walk
from vaultdag.index.index import Index
from vaultdag.ledger.view_records import split_rows
from vaultdag.masking.file_secrets import FileSecrets, mask_words
from vaultdag.masking.lines import cover_lines, split_lines
from vaultdag.masking.secrets import mask_secrets
from vaultdag.queries.base_reader import parse_base
from vaultdag.queries.bases import Column, Owner, View
from vaultdag.queries.query import Query

# The functions by which a formula gets from a link or a name to what that file says.
_FILE_OPENERS = ("file", "asFile", "linksTo")


class FormulaCells:
    """Tells which of the formulas' values in a view's rows may be quoted.

    A value is judged as if it stood under each name that its formula reads. None is quoted if the
    formula can read another file, which may be private. Nor is one that the view no longer shows,
    since the formula may have been a different one then.
    """

    def __init__(self, index: Index, base_path: str, current_rows: str) -> None:
        try:
            text = index.files.read(base_path).decode("utf-8", "replace")
        except OSError:
            text = ""
        formulas = parse_base(text).formulas
        sources = {name: formula.expression.source for name, formula in formulas.items()}
        self._names_read: dict[str, set[str]] = {}  # for each formula that keeps to its own row
        for name in sources:
            column = Column(Owner.FORMULA, name)
            nodes = _list_nodes(column, sources)
            if not any(_reaches_another_file(node) for node in nodes):
                self._names_read[column.full_name] = _list_names_read(nodes)
        self._current_cells = {
            (path, cell) for path, *cells in split_rows(current_rows) for cell in cells
        }

    def mask(self, path: str, cell: str, secret_words: Set[str]) -> str:
        """Return a cell such as `formula.login: hunter2`, masked if its value may be a secret.

        The `secret_words` of the row's file are masked too, as a formula may compute a name.
        """
        column, _, value = cell.partition(": ")
        if self._is_hidden(path, cell):
            return f"{column}: {MASK}"
        return f"{column}: {mask_words(value, secret_words)}" if _is_formula(column) else cell

    def find_secrets(self, rows: str) -> FileSecrets:
        """Return the values that are hidden in some rows, so that no passage repeats them."""
        values = "\n".join(
            cell.partition(": ")[2]
            for path, *cells in split_rows(rows)
            for cell in cells
            if self._is_hidden(path, cell)
        )
        return FileSecrets(values, cover_lines(split_lines(values)))

    def _is_hidden(self, path: str, cell: str) -> bool:
        """Return whether a cell in the row of `path` holds a formula's value that is not quoted."""
        column, _, value = cell.partition(": ")
        if not _is_formula(column):
            return False
        if column not in self._names_read or (path, cell) not in self._current_cells:
            return True
        lines = [f"{name}: {value}" for name in self._names_read[column]]
        return any(mask_secrets(line) != line for line in lines)


def _is_formula(column: str) -> bool:
    return column.startswith(f"{Owner.FORMULA}.")


def _list_nodes(column: Column, formulas: dict[str, str]) -> list[Node]:
    """Return every node of a formula, and of the formulas that it uses."""
    query = Query(View(""), formulas, columns=(column.expression,))
    return [node for tree in query.walk_trees() for node in walk(tree)]


def _reaches_another_file(node: Node) -> bool:
    """Return whether a node can give access to a file other than the row's own."""
    if isinstance(node, Call):
        return node.name in _FILE_OPENERS
    return isinstance(node, Name) and node.name == "this"


def _list_names_read(nodes: list[Node]) -> set[str]:
    """Return all that may name a property among a formula's nodes."""
    names = set()
    for node in nodes:
        match node:
            case Name(name=name) | Member(name=name) | Literal(value=str() as name):
                names.add(name)
    return names
