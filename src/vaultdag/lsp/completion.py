"""Notes, headings, blocks, tags and inputs, as they are typed."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from vaultdag.index.index import Index
from vaultdag.lsp.protocol import Json
from vaultdag.lsp.vault import Note
from vaultdag.refactor.inputs import entry_for
from vaultdag.syntax.anchors import Outline
from vaultdag.syntax.positions import line_start
from vaultdag.syntax.properties import QUOTES, Name
from vaultdag.syntax.tags import TAG
from vaultdag.syntax.yaml12 import scalar
from vaultdag.text import counted, fold

_MOST_ITEMS = 50  # the editor asks again after each letter
_KEYWORD, _FILE, _REFERENCE = 14, 17, 18
_TAG_BEGUN = rf"(?<=#)(?<!\S#)(?:{TAG})?\Z"
_PROPERTY_ABOVE = r"(?s)\A\ufeff?---[ \t]*\r?\n(?!---)(?!.*\n---)(?:.*\n)?([^\s:#-][^:\n]*):"


class _Choice(NamedTuple):
    label: str
    text: str
    detail: str
    kind: int


def completion(note: Note, params: Json) -> Json | None:
    index, data, offset = note.vault.index, note.text.data, note.text.offset(params["position"])
    start, end = note.text.line(offset)
    before, rest = (
        data[max(start, offset - 1000) : offset].decode(errors="ignore"),
        data[offset:end],
    )
    above = re.match(_PROPERTY_ABOVE, data[:offset].decode(errors="ignore"))
    name, closing = above[1].strip().lower() if above else "", ""
    if typed := re.search(r"(?<=\[\[)[^\[\]|]*\Z", before):
        choices = _link_choices(index, note.path, typed[0])
        closing = "" if re.match(rb"[^\[]*\]\]", rest) else "]]"
    elif name in index.config.input_properties and (typed := _value_in(before)):
        choices = _entries(
            index, note.path, typed[0], is_quoted=before[: typed.start()].endswith(QUOTES)
        )
    elif typed := _value_in(before) if name == Name.TAGS else re.search(_TAG_BEGUN, before):
        choices = _tags(index, typed[0])
    else:
        return None

    # After a `#`, only the anchor is replaced, since editors filter by the word that is.
    replaced = typed[0].rpartition("#")[2]
    place = note.text.range(offset - len(replaced.encode()), offset)
    items = [
        {
            "label": choice.label,
            "kind": choice.kind,
            "detail": choice.detail,
            "sortText": f"{number:03}",
            "filterText": choice.text if fold(replaced) not in fold(choice.label) else choice.label,
            "textEdit": {"range": place, "newText": choice.text + closing},
        }
        for number, choice in enumerate(islice(choices, _MOST_ITEMS))
    ]
    return {"isIncomplete": True, "items": items}


def _value_in(before: str) -> re.Match[str] | None:
    lead = re.match(r""".*(?:[:,\[]|\A\s*-)\s*["']?#?""", before)
    return re.compile(".*").match(before, lead.end()) if lead else None


def _link_choices(index: Index, source: str, typed: str) -> Iterator[_Choice]:
    target, has_anchor, anchor = typed.partition("#")
    if has_anchor:
        path = index.resolver.resolve(target.strip(), source)
        yield from _anchors(index, path, fold(anchor.rpartition("#")[2])) if path else ()
        return
    for name, path, is_alias in index.names.search(typed, _MOST_ITEMS):
        spelled = index.resolver.spelling(path, source, index.obsidian.link_format)
        text, kind = (f"{spelled}|{name}", _REFERENCE) if is_alias else (spelled, _FILE)
        yield _Choice(name, text, path, kind)


def _anchors(index: Index, path: str, typed: str) -> Iterator[_Choice]:
    outline = index.outline(path) or Outline()
    for number, (_, level, title) in enumerate(outline.headings):
        if typed in fold(title) and title:
            yield _Choice(title, outline.anchor_for(number), "#" * level, _REFERENCE)
    data = index.files.read(path) if outline.blocks else b""
    for name, offset in sorted(outline.blocks.items(), key=lambda block: block[1]):
        words = (
            data[max(line_start(data, offset), offset - 200) : offset]
            .decode(errors="ignore")
            .strip()
        )
        if typed.removeprefix("^") in fold(f"{name} {words}"):
            yield _Choice(f"^{name}", f"^{name}", words, _REFERENCE)


def _entries(index: Index, reader: str, typed: str, *, is_quoted: bool) -> Iterator[_Choice]:
    keyed = [(key, path) for key, path in index.holders.items() if fold(typed) in fold(key)][
        :_MOST_ITEMS
    ]
    named = [(name, path) for name, path, _ in index.names.search(typed, _MOST_ITEMS)]
    for path, name in {
        path: name for name, path in reversed((*keyed, *named)) if path != reader
    }.items():
        entry = entry_for(index, reader, path)
        yield _Choice(
            name, entry if is_quoted else scalar(entry, '"' * entry.startswith("[")), path, _FILE
        )


def _tags(index: Index, typed: str) -> Iterator[_Choice]:
    uses = {
        tag: len(paths) for tag, paths in index.tagged.whole().items() if fold(typed) in fold(tag)
    }
    for tag in sorted(uses, key=lambda tag: (-uses[tag], tag)):
        if tag != typed or uses[tag] > 1:  # what is being typed is itself a tag by now
            yield _Choice(tag, tag, counted(uses[tag], "note"), _KEYWORD)
