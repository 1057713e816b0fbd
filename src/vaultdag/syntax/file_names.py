"""What a file is, judged by its name."""

import re

NOTE, CANVAS, BASE, MANIFEST = ".md", ".canvas", ".base", ".neuro-pil.yml"
PARSED = (NOTE, CANVAS, BASE, MANIFEST)

MEDIA = (
    *(".avif", ".bmp", ".gif", ".jpeg", ".jpg", ".png", ".svg", ".webp"),
    *(".3gp", ".flac", ".m4a", ".mp3", ".ogg", ".opus", ".wav"),
    *(".mkv", ".mov", ".mp4", ".ogv", ".webm", ".pdf"),
)
_DOCUMENTS = (
    "bib csv doc docx epub htm html ipynb odp ods odt org ppt pptx rst rtf tex tsv txt xls xlsx"
)
_DATA = "cfg conf db drawio excalidraw geojson gpx gz heic ini json jsonl log parquet sqlite tif tiff toml"
_CODE = "c cpp cs css go h java jl js jsx kt lua php proto py r rb rs sh sql swift tf ts tsx xml yaml yml zip"
# What counts as a path is left out of digests, so these endings are part of the stored format.
KNOWN = (*PARSED, *MEDIA, *(f".{ending}" for ending in f"{_DOCUMENTS} {_DATA} {_CODE}".split()))

LINE_SUFFIX = r"(?:#L\d+(?:C\d+)?(?:-L?\d+(?:C\d+)?)?|:L?\d+(?:[-:]L?\d+)?)\Z"
_DOMAINS = "com|org|net|edu|gov|io|dev|ai|app|info|[a-z]{2}"
_ADDRESS = rf"(?i)[a-z][a-z0-9+.-]*://|10\.\d{{4,9}}/|(?:[\w-]+\.)+(?:{_DOMAINS})/"
MAX_BYTES = 64 * 1024 * 1024


class LimitError(Exception):
    """Input past a stated limit."""


def is_note(path: str) -> bool:
    return path[-3:].lower() == NOTE


def has_properties(path: str) -> bool:
    return is_note(path) or path.endswith(MANIFEST)


def is_canvas(path: str) -> bool:
    return path.lower().endswith(CANVAS)


def looks_like_path(text: str) -> bool:
    """It ends in a slash or a known extension, or is a glob. An address with no scheme is none."""
    if re.match(_ADDRESS, text):
        return False
    is_glob = "*" in text and ("/" in text or ("." in text and " " not in text))
    return is_glob or text.endswith(("/", "\\")) or text.lower().endswith(KNOWN)


def split_suffix(text: str) -> tuple[str, str]:
    """A bare path, and the `#heading`, `#L10` or `:10` that follows it."""
    found = re.search(rf"(?i)(?<=\.md)#.*|{LINE_SUFFIX}|(?<=\.pdf)#.*", text)
    return (text[: found.start()].rstrip(), found[0]) if found else (text, "")


def is_mention(text: str, name: str) -> bool:
    """Whether text ends in a file's whole name: `data.png` is no `a.png`."""
    before = text[-len(name) - 1 : -len(name)]
    return text.endswith(name) and not (before.isascii() and before.isalnum())


def without_md(path: str) -> str:
    return path[:-3] if is_note(path) else path


def with_anchor(name: str, anchor: str) -> str:
    return f"{name}#{anchor}" if anchor else name


def name_of(path: str) -> str:
    return path[path.rfind("/") + 1 :]


def folder_of(path: str) -> str:
    """The folder with its final slash, or nothing for the vault's root."""
    return path[: path.rfind("/") + 1]


def folders_over(path: str) -> list[str]:
    """Each folder that holds a path, with its final slash, from the vault's root down."""
    return ["", *(path[: found.end()] for found in re.finditer("/", path))]


def with_slash(folder: str) -> str:
    """A folder as a user typed it, in the form that `folder_of` gives."""
    return "".join(
        f"{part}/" for part in folder.replace("\\", "/").split("/") if part not in ("", ".")
    )


def indexed_folder(note: str, value: str) -> str:
    """The folder that a note's `index-of` names: from the vault's root, or with `./` from the note."""
    return (folder_of(note) if value == "." or value.startswith("./") else "") + with_slash(value)
