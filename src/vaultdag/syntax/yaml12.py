"""ruamel.yaml, which reads and writes YAML 1.2 as Obsidian does. Its C extension can crash, so it is pure."""

import io
import re
from collections.abc import Sequence
from functools import lru_cache

from ruamel.yaml import YAML, events
from ruamel.yaml.error import YAMLError
from ruamel.yaml.scalarstring import DoubleQuotedScalarString, SingleQuotedScalarString

from vaultdag.syntax.properties import ALIAS, Item, is_scalar
from vaultdag.syntax.yaml_tree import MOST_JUDGED, InvalidYamlError, compose, mask, masked, unmasked

_STYLES = {'"': DoubleQuotedScalarString, "'": SingleQuotedScalarString, "": str}


def judge(block: str) -> list[Item]:
    """The tree of a block that is valid YAML 1.2, or else where and why it is not."""
    # Only as indentation is a tab an error, though ruamel.yaml refuses most.
    spaced = re.sub(
        r"(?m)^[ \t]++\r?$|[^ \t\n].*", lambda found: found[0].replace("\t", " "), block
    )
    try:
        kept = spaced if spaced == block else _with_tabs_in_values(spaced, block)
        return compose(YAML(pure=True).parse(kept), events)
    except YAMLError as error:
        raise _explained(error, spaced) from None
    except (AssertionError, OverflowError, ValueError) as error:  # `%YAML 9.9`, "\UFFFFFFFF"
        raise InvalidYamlError(str(error), 0) from None


def disagreement(block: str, items: Sequence[Item]) -> str:
    """What is wrong, if YAML 1.2 does not read an edited block as vaultdag did."""
    try:
        agrees = len(block) > MOST_JUDGED or _texts(unmasked(judge(masked(block)))) == _texts(items)
        return "" if agrees else "its properties would be ambiguous"
    except InvalidYamlError as error:
        return str(error)


def _texts(items: Sequence[Item]) -> list[object]:
    return [item[1] if is_scalar(item) else item[0] == ALIAS or _texts(item[1]) for item in items]


def _with_tabs_in_values(spaced: str, block: str) -> str:
    """A tab inside a scalar is part of its text, whichever parser reads it."""
    pieces: list[str] = []
    cursor = 0
    for event in YAML(pure=True).parse(spaced):
        start, end = event.start_mark.index, event.end_mark.index
        if isinstance(event, events.ScalarEvent) and not event.anchor and not event.tag:
            start = block.find("\n", start, end) + 1 or end if event.style in ("|", ">") else start
            inner = re.sub(
                r"\S.*\S", lambda found: found[0].replace("\t", mask("\t")), block[start:end]
            )
            pieces += spaced[cursor:start], inner if event.style else inner.replace("\t", " ")
            cursor = end
    return "".join(pieces) + spaced[cursor:]


def _explained(error: YAMLError, block: str) -> InvalidYamlError:
    problem = getattr(error, "problem", None) or "this is not YAML"
    context = getattr(error, "context", None) or ""
    mark = getattr(error, "problem_mark", None)
    # An open quote or bracket is noticed lines after the fault.
    if re.search("flow (sequence|mapping)|quoted scalar|simple key", context):
        mark = getattr(error, "context_mark", None) or mark
    index = min(mark.index, len(block.rstrip())) if mark else 0
    if block[index : index + 1] == "\t":
        return InvalidYamlError("a tab is used to indent; YAML allows only spaces", index)
    if problem.endswith("cannot start any token"):
        return InvalidYamlError(
            f'a value that begins with "{block[index : index + 1]}" needs quotes', index
        )
    if problem.startswith("mapping values are not allowed"):
        return InvalidYamlError('a value that holds ": " needs quotes', index)
    return InvalidYamlError(f"{problem} ({context})" if context else problem, index)


@lru_cache(maxsize=1024)
def scalar(value: str, quote: str) -> str:
    """`value` as YAML that is safe in any list. With no `quote`, it is quoted only if it must be."""
    writer = YAML(pure=True)
    writer.width = 1 << 30
    writer.default_flow_style = True
    out = io.StringIO()
    writer.dump([_STYLES[quote](value)], out)
    return out.getvalue().strip()[1:-1]


@lru_cache(maxsize=1024)
def value_of(source: str) -> str:
    """The text that one quoted scalar stands for."""
    return str(
        next(e.value for e in YAML(pure=True).parse(source) if isinstance(e, events.ScalarEvent))
    )
