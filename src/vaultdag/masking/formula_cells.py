"""Masking the cells of a view in which a formula shows a secret under a name of its own."""

from collections.abc import Set

from vaultdag.diffs.diff import MASK
from vaultdag.expressions.nodes import Literal, Member, Name, walk
from vaultdag.index.index import Index
from vaultdag.masking.file_secrets import mask_words
from vaultdag.masking.secrets import mask_secrets
from vaultdag.queries.base_reader import parse_base
from vaultdag.queries.bases import Column, Owner, View
from vaultdag.queries.query import Query


class FormulaCells:
    """Masks a formula's value as if it stood under each name that the formula reads.

    The formulas are those of the base as it is now. If one is gone, its values are all masked.
    """

    def __init__(self, index: Index, base_path: str) -> None:
        try:
            text = index.files.read(base_path).decode("utf-8", "replace")
        except OSError:
            text = ""
        formulas = parse_base(text).formulas
        sources = {name: formula.expression.source for name, formula in formulas.items()}
        columns = [Column(Owner.FORMULA, name) for name in sources]
        self._names_read = {
            column.full_name: _list_names_read(column, sources) for column in columns
        }

    def mask(self, cell: str, secret_words: Set[str]) -> str:
        """Return a cell such as `formula.login: hunter2`, masked if its value may be a secret.

        The `secret_words` of the row's file are masked too, as the formula may once have read them.
        """
        column, _, value = cell.partition(": ")
        if not column.startswith(f"{Owner.FORMULA}."):
            return cell
        if column in self._names_read:
            lines = [f"{name}: {value}" for name in self._names_read[column]]
            if all(mask_secrets(line) == line for line in lines):
                return f"{column}: {mask_words(value, secret_words)}"
        return f"{column}: {MASK}"


def _list_names_read(column: Column, formulas: dict[str, str]) -> set[str]:
    """Return all that may name a property in a formula, or in the formulas that it uses."""
    names = set()
    for tree in Query(View(""), formulas, columns=(column.expression,)).walk_trees():
        for node in walk(tree):
            match node:
                case Name(name=name) | Member(name=name) | Literal(value=str() as name):
                    names.add(name)
    return names
