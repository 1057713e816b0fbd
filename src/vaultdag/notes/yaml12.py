"""ruamel.yaml, which reads and writes YAML 1.2 as Obsidian does. Its C extension can crash, so it is pure."""

import io
import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from types import ModuleType
from typing import Any, TypeVar

from ruamel.yaml import YAML, events
from ruamel.yaml.error import YAMLError
from ruamel.yaml.scalarstring import DoubleQuotedScalarString, SingleQuotedScalarString

from vaultdag.notes.yaml_tree import InvalidYamlError

Tree = TypeVar("Tree")
_STYLES = {'"': DoubleQuotedScalarString, "'": SingleQuotedScalarString, "": str}


def judge(block: str, compose: Callable[[Iterable[Any], ModuleType], Tree]) -> Tree:
    """Compose a block that is valid YAML 1.2, or say where and why it is not."""
    # Only as indentation is a tab an error.
    spaced = re.sub(r"(?m)^[ \t]++\r?$|[^ \t\n].*", lambda found: found[0].replace("\t", " "), block)
    try:
        return compose(YAML(pure=True).parse(spaced), events)
    except YAMLError as error:
        raise _explained(error, spaced) from None
    except (AssertionError, OverflowError, ValueError) as error:  # `%YAML 9.9`, "\UFFFFFFFF"
        raise InvalidYamlError(str(error), 0) from None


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
        return InvalidYamlError(f'a value that begins with "{block[index : index + 1]}" needs quotes', index)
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
    return str(next(e.value for e in YAML(pure=True).parse(source) if isinstance(e, events.ScalarEvent)))
