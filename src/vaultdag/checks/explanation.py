"""A check in words, as `vaultdag rules` and the TUI show it."""

from collections.abc import Iterator

from vaultdag.checks.allowed_values import AllowedValues
from vaultdag.checks.property_types import TYPE_WORDS
from vaultdag.queries.query import shorten
from vaultdag.sources.check_config import CheckConfig, PropertyConfig
from vaultdag.sources.config import FILE_NAME


def explain_check(check: CheckConfig) -> str:
    """Return a line of summary, and then a sentence for each thing that a check requires."""
    summary = " ".join((check.message or "").split()) or f"A check in {FILE_NAME}."
    notes = "every note" if check.where is None else f"the notes of `{shorten(check.where)}`"
    return "\n".join([summary, "", f"It applies to {notes}.", *_list_requirements(check)])


def _list_requirements(check: CheckConfig) -> Iterator[str]:
    """Yield a sentence for each of a check's requirements."""
    if check.file_name is not None:
        yield f"The file name must match /{check.file_name}/."
    for heading in check.headings:
        yield f'The heading "{heading}" is required.'
    if check.links_to is not None:
        yield f"`{shorten(check.links_to)}` must be true of every linked file."
    for assertion in check.assertions:
        yield f"`{shorten(assertion)}` must be true."
    for config in check.properties:
        if clauses := " and ".join(_list_clauses(config)):
            yield f'The property "{config.name}" must {clauses}.'


def _list_clauses(config: PropertyConfig) -> Iterator[str]:
    """Yield what a property must be, in words that can follow "must"."""
    if config.is_required:
        yield "have a value"
    if config.type:
        yield f"be {TYPE_WORDS[config.type]}"
    if config.values:
        yield f"be {AllowedValues(config).describe()}"
    if config.pattern is not None:
        yield f"match /{config.pattern}/"
    if config.is_unique:
        yield "be unique"
    if config.links_to is not None:
        yield f"link to a file for which `{shorten(config.links_to)}` is true"
