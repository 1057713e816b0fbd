"""What a file is, judged by its name, and the parts of a path.

Paths are relative to the vault and use `/`. A folder ends in `/`, and the vault's root is empty.
"""

import re
from collections.abc import Callable

NOTE_ENDING = ".md"
CANVAS_ENDING = ".canvas"
BASE_ENDING = ".base"
MANIFEST_ENDING = ".neuro-pil.yml"
PARSED_ENDINGS = (NOTE_ENDING, CANVAS_ENDING, BASE_ENDING, MANIFEST_ENDING)
MKDOCS_FILES = ("mkdocs.yml", "mkdocs.yaml")
TRASH = ".trash"  # Obsidian's own trash folder, at the vault's root

_IMAGES = "avif bmp gif jpeg jpg png svg webp"
_AUDIO = "3gp flac m4a mp3 ogg opus wav"
_VIDEO = "mkv mov mp4 ogv webm"
_DOCUMENTS = (
    "bib csv doc docx epub htm html ipynb odp ods odt org ppt pptx rst rtf tex tsv txt xls xlsx"
)
_DATA = (
    "cfg conf db drawio excalidraw geojson gpx gz heic ini json jsonl log parquet sqlite"
    " tif tiff toml"
)
_CODE = (
    "c cpp cs css go h java jl js jsx kt lua php proto py r rb rs sh sql swift tf ts tsx"
    " xml yaml yml zip"
)

# The attachments that Obsidian can show.
MEDIA_ENDINGS = tuple(f".{name}" for name in f"{_IMAGES} {_AUDIO} {_VIDEO} pdf".split())
_OTHER_ENDINGS = tuple(f".{name}" for name in f"{_DOCUMENTS} {_DATA} {_CODE}".split())
# What counts as a path is left out of digests, so these endings are part of the stored format.
KNOWN_ENDINGS = (*PARSED_ENDINGS, *MEDIA_ENDINGS, *_OTHER_ENDINGS)

# Lines at the end of a path, as GitHub writes them (`#L10-L20`) or as editors do (`:10:5`).
LINE_SUFFIX = r"(?:#L\d+(?:C\d+)?(?:-L?\d+(?:C\d+)?)?|:L?\d+(?:[-:]L?\d+)?)\Z"
# Those, or any anchor after a note, a PDF or a base.
_SUFFIX = rf"(?i)(?<=\.md)#.*|{LINE_SUFFIX}|(?<=\.pdf)#.*|(?<=\.base)#.*"
_TOP_LEVEL_DOMAINS = "com|org|net|edu|gov|io|dev|ai|app|info|[a-z]{2}"
# The start of a URL, of a DOI, or of a web address without its scheme.
_WEB_ADDRESS = rf"(?i)[a-z][a-z0-9+.-]*://|10\.\d{{4,9}}/|(?:[\w-]+\.)+(?:{_TOP_LEVEL_DOMAINS})/"

MAX_BYTES = 64 * 1024 * 1024  # a larger file is not parsed


class LimitError(Exception):
    """A file is past one of the stated limits on size or nesting."""


def is_note(path: str) -> bool:
    """Return whether a path ends in `.md`, in any letter case."""
    return path[-3:].lower() == NOTE_ENDING


def can_have_properties(path: str) -> bool:
    """Return whether a path is that of a note or a manifest."""
    return is_note(path) or path.endswith(MANIFEST_ENDING)


def is_base(path: str) -> bool:
    """Return whether a path ends in `.base`, in any letter case."""
    return path.lower().endswith(BASE_ENDING)


def is_canvas(path: str) -> bool:
    """Return whether a path ends in `.canvas`, in any letter case."""
    return path.lower().endswith(CANVAS_ENDING)


def looks_like_path(text: str) -> bool:
    """Return whether text is a glob, or ends in a slash or a known extension.

    A web address is never a path, even without its scheme.
    """
    if re.match(_WEB_ADDRESS, text):
        return False
    is_glob = "*" in text and ("/" in text or ("." in text and " " not in text))
    return is_glob or text.endswith(("/", "\\")) or text.lower().endswith(KNOWN_ENDINGS)


def split_suffix(text: str) -> tuple[str, str]:
    """Return a bare path, and the `#heading`, `#L10` or `:10` that follows it, if any."""
    suffix = re.search(_SUFFIX, text)
    if suffix is None:
        return text, ""
    return text[: suffix.start()].rstrip(), suffix[0]


def ends_with_name(text: str, name: str) -> bool:
    """Return whether text ends in a file's whole name, as `data.png` does not in `a.png`."""
    previous = text[-len(name) - 1 : -len(name)]
    return text.endswith(name) and not (previous.isascii() and previous.isalnum())


def without_md(path: str) -> str:
    """Return a note's path without its `.md`, and any other path as it is."""
    return path[:-3] if is_note(path) else path


def with_anchor(name: str, anchor: str) -> str:
    """Return `name#anchor`, or the name alone if the anchor is empty."""
    return f"{name}#{anchor}" if anchor else name


def split_input_name(name: str, is_key: Callable[[str], object]) -> tuple[str, str]:
    """Return the key and the anchor in an input's name, such as `Kiln#Door`.

    A key may hold a `#` too, as `C#/Tasks` does, so the name is cut where that leaves a known key.
    If nowhere does, it is cut at its first `#`.
    """
    if "#" not in name or is_key(name):
        return name, ""
    cuts = [sign.start() for sign in re.finditer("#", name)]
    cut = next((cut for cut in cuts if is_key(name[:cut])), cuts[0])
    return name[:cut], name[cut + 1 :]


def name_of(path: str) -> str:
    """Return a file's name, with its extension and without its folder."""
    return path[path.rfind("/") + 1 :]


def folder_of(path: str) -> str:
    """Return the folder that holds a file, with its final slash. The root is empty."""
    return path[: path.rfind("/") + 1]


def folders_above(path: str) -> list[str]:
    """Return each folder that holds a path, from the vault's root down."""
    return ["", *(path[: slash.end()] for slash in re.finditer("/", path))]


def normalize_folder(folder: str) -> str:
    """Return a folder that a user typed, in the form that `folder_of` gives."""
    parts = folder.replace("\\", "/").split("/")
    return "".join(f"{part}/" for part in parts if part not in ("", "."))


def resolve_index_folder(note: str, value: str) -> str:
    """Return the folder that a note's `index-of` property names.

    It starts from the vault's root, or with `./` from the note's own folder.
    """
    if value == "." or value.startswith("./"):
        return folder_of(note) + normalize_folder(value)
    return normalize_folder(value)
