"""The `unportable-name` rule."""

import re
from collections.abc import Iterator

from vaultdag.findings.context import Context
from vaultdag.findings.finding import Finding
from vaultdag.findings.rule import Findings, vault_rule
from vaultdag.index.delta import Topic
from vaultdag.index.index import Index
from vaultdag.sources.config import Severity
from vaultdag.syntax.file_names import folder_of, name_of
from vaultdag.text import fold, make_printable

_NOT_ON_WINDOWS_OR_ANDROID = re.compile(r'[<>:"\\|?*\x00-\x1f]')
_NOT_IN_A_LINK = re.compile(r"[#^\[\]]")
_DEVICE_NAME = re.compile(r"(?i)(?:con|prn|aux|nul|com[1-9]|lpt[1-9])(?= *(?:\.|\Z))")


@vault_rule("unportable-name", Severity.HINT, depends_on=[Topic.NAMES])
def unportable_name(context: Context) -> Findings:
    """A name fails on Windows, on Android or in a link, or differs from another only in case.

    The file may fail to sync to another device, or may overwrite the file with the similar name
    there. A folder is reported once, at the first file in it. `vaultdag mv` renames it and updates
    the links.

    Fails:

        ==> Is it dry #2.md <==

    Passes:

        ==> Is it dry, part 2.md <==
    """
    index = context.index
    for path, problem in _find_problems(_list_suspect_files(index), noun="name"):
        yield Finding.at(path, None, problem, help="rename it with `vaultdag mv`")
    for folder, problem in _find_problems(index.folders, noun="folder name"):
        if first_file := _find_first_file(index, folder):
            help = "rename the folder with `vaultdag mv`"
            yield Finding.at(first_file, None, problem, help=help, subject=folder)


def _list_suspect_files(index: Index) -> list[str]:
    """Return the files whose folded name is unportable, or is also another file's."""
    return [
        path
        for name, paths in index.files_by_name().items()
        if len(paths) > 1 or _describe_problem(name)
        for path in paths
    ]


def _find_problems(paths: list[str], *, noun: str) -> Iterator[tuple[str, str]]:
    """Yield each path whose last name is unportable, with a sentence that says why."""
    first_by_key: dict[str, str] = {}
    for path in sorted(paths):
        name = name_of(path)
        twin = first_by_key.setdefault(folder_of(path) + fold(name), name)
        if twin != name:
            yield path, f'the {noun} "{name}" differs from "{twin}" only in case or encoding'
        elif problem := _describe_problem(name):
            yield path, f'the {noun} "{name}" {problem}'


def _describe_problem(name: str) -> str | None:
    """Return what makes a name unportable, as the end of a sentence about it."""
    if character := _NOT_ON_WINDOWS_OR_ANDROID.search(name):
        return f"has {make_printable(character[0])}, which Windows and Android do not allow"
    if character := _NOT_IN_A_LINK.search(name):
        return f"has {character[0]}, which a link cannot hold"
    if name.endswith((".", " ")):
        return "ends in a dot or a space, which Windows does not allow"
    if _DEVICE_NAME.match(name):
        return "is one that Windows keeps for a device"
    return None


def _find_first_file(index: Index, folder: str) -> str | None:
    """Return the first file beneath a folder that gets findings, if there is one."""
    members = index.names.glob_candidates.match(f"{folder}/")
    inside = (path for path in members if path.startswith(f"{folder}/"))
    return next((path for path in inside if path not in index.unchecked), None)
