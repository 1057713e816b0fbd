"""Reading and writing YAML 1.2, as Obsidian does, through ruamel.yaml.

Its C extension can crash, so only its pure Python code is used.
"""

import io
import re
from collections.abc import Sequence
from functools import lru_cache

from ruamel.yaml import YAML, events
from ruamel.yaml.error import YAMLError
from ruamel.yaml.scalarstring import DoubleQuotedScalarString, SingleQuotedScalarString

from vaultdag.syntax.properties import Properties
from vaultdag.syntax.yaml_item import BLOCK_SCALAR_STYLES, ItemRow, YamlStyle
from vaultdag.syntax.yaml_tree import (
    MAX_YAML12_CHARACTERS,
    InvalidYamlError,
    build_rows,
    mask_character,
    mask_for_parser,
    unmask_rows,
)

_STRING_TYPES = {
    YamlStyle.PLAIN: str,
    YamlStyle.SINGLE_QUOTED: SingleQuotedScalarString,
    YamlStyle.DOUBLE_QUOTED: DoubleQuotedScalarString,
}
_NEVER_WRAP = 1 << 30  # a line width
# A blank line, or what follows a line's indentation.
_NOT_INDENTATION = r"(?m)^[ \t]++\r?$|[^ \t\n].*"
# A line's text, without the white space around it.
_TRIMMED_LINE = r"\S.*\S"
# What ruamel.yaml says that it was reading, when a quote or a bracket is never closed.
_UNCLOSED_CONTEXT = "flow (sequence|mapping)|quoted scalar|simple key"


def parse_block(block: str) -> list[ItemRow]:
    """Return a masked block's keys and values, or raise InvalidYamlError to say what is wrong."""
    # A tab is an error only as indentation, but ruamel.yaml refuses most others too.
    spaced = re.sub(_NOT_INDENTATION, lambda match: match[0].replace("\t", " "), block)
    try:
        source = block if spaced == block else _restore_tabs_in_scalars(spaced, block)
        return build_rows(YAML(typ="safe", pure=True).parse(source), events)
    except YAMLError as error:
        raise _explain(error, spaced) from None
    except (AssertionError, OverflowError, ValueError) as error:  # `%YAML 9.9`, "\UFFFFFFFF"
        raise InvalidYamlError(str(error), 0) from None


def find_disagreement(properties: Properties) -> str | None:
    """Return what is wrong, if YAML 1.2 does not read an edited block as vaultdag did."""
    if len(properties.block) > MAX_YAML12_CHARACTERS:
        return None
    try:
        rows = unmask_rows(parse_block(mask_for_parser(properties.block)))
    except InvalidYamlError as error:
        return str(error)
    if _list_texts(rows) != _list_texts(properties.rows):
        return "its properties would be ambiguous"
    return None


def _list_texts(rows: Sequence[ItemRow]) -> list[object]:
    """Return the scalars in rows, nested as they are, with None for each alias."""
    texts: list[object] = []
    for style, content, _, _ in rows:
        if isinstance(content, str):
            texts.append(content)
        elif style == YamlStyle.ALIAS:
            texts.append(None)
        else:
            texts.append(_list_texts(content))
    return texts


def _restore_tabs_in_scalars(spaced: str, block: str) -> str:
    """Return `spaced` with the tabs that `block` has inside its scalars put back, masked.

    Such a tab is part of the text, whichever parser reads it.
    """

    def mask_tabs(line: re.Match[str]) -> str:
        return line[0].replace("\t", mask_character("\t"))

    pieces: list[str] = []
    copied = 0
    for event in YAML(pure=True).parse(spaced):
        if not isinstance(event, events.ScalarEvent) or event.anchor or event.tag:
            continue
        start = event.start_mark.index
        end = event.end_mark.index
        if event.style in BLOCK_SCALAR_STYLES:
            header_end = block.find("\n", start, end)
            start = header_end + 1 if header_end >= 0 else end
        scalar = re.sub(_TRIMMED_LINE, mask_tabs, block[start:end])
        if not event.style:
            scalar = scalar.replace("\t", " ")
        pieces += spaced[copied:start], scalar
        copied = end
    return "".join(pieces) + spaced[copied:]


def _explain(error: YAMLError, block: str) -> InvalidYamlError:
    """Return ruamel.yaml's error at the place of the fault, in plainer words where it is common."""
    problem = getattr(error, "problem", None) or "this is not YAML"
    context = getattr(error, "context", None) or ""
    mark = getattr(error, "problem_mark", None)
    if re.search(_UNCLOSED_CONTEXT, context):  # it is noticed lines after the fault
        mark = getattr(error, "context_mark", None) or mark
    index = min(mark.index, len(block.rstrip())) if mark else 0
    character = block[index : index + 1]
    if character == "\t":
        message = "a tab is used to indent; YAML allows only spaces"
    elif problem.endswith("cannot start any token"):
        message = f'a value that begins with "{character}" needs quotes'
    elif problem.startswith("mapping values are not allowed"):
        message = 'a value that holds ": " needs quotes'
    elif problem.startswith("found undefined tag handle"):  # which goes on to quote the value
        message = 'a value that begins with "!" needs quotes'
    else:
        message = f"{problem} ({context})" if context else problem
    return InvalidYamlError(message, index)


@lru_cache(maxsize=1024)
def format_scalar(text: str, style: YamlStyle = YamlStyle.PLAIN) -> str:
    """Return text as a YAML scalar that is safe in any list.

    The style is plain or quoted. Plain text gets quotes only if it needs them.
    """
    writer = YAML(pure=True)
    writer.width = _NEVER_WRAP
    writer.default_flow_style = True
    stream = io.StringIO()
    writer.dump([_STRING_TYPES[style](text)], stream)
    return stream.getvalue().strip().removeprefix("[").removesuffix("]")


@lru_cache(maxsize=1024)
def parse_scalar(source: str) -> str:
    """Return the text that one quoted scalar stands for."""
    parsed = YAML(pure=True).parse(source)
    scalars = (event for event in parsed if isinstance(event, events.ScalarEvent))
    return str(next(scalars).value)
