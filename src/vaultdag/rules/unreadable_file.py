"""The `unreadable-file` rule."""

from vaultdag.findings.context import Context
from vaultdag.findings.finding import Finding
from vaultdag.findings.rule import Findings, vault_rule
from vaultdag.index.delta import Topic
from vaultdag.sources.config import Severity
from vaultdag.sources.discovery import is_outside
from vaultdag.syntax.facts import MarkerRole

_UNREADABLE = (MarkerRole.UNREADABLE, MarkerRole.UNOPENED)


@vault_rule("unreadable-file", Severity.ERROR, depends_on=[Topic.NAMES, *_UNREADABLE])
def unreadable_file(context: Context) -> Findings:
    """vaultdag cannot read a file.

    The file is not saved as UTF-8, you do not have permission to read it, it is a damaged canvas,
    or it is too large. A note can be up to 64 MB, and its properties can be up to 1 MB and 100
    levels deep. Links to the file still work, and vaultdag never rewrites it.

    Fails:

        ==> Board.canvas <==
        {"nodes": [

    Passes:

        ==> Board.canvas <==
        {"nodes": []}
    """
    index = context.index
    for path in index.checked_files_with(*_UNREADABLE):
        fault = index.fault_of(path)
        yield Finding.at(path, fault, f"cannot read this file: {fault.text}")
    for path, reason in index.walk_faults.items():
        is_folder = path.endswith("/")
        if is_folder and not is_outside(path) and not index.is_excluded(path):
            yield Finding.at(path, None, f"cannot read this folder: {reason}")
    for path, reason in index.obsidian.faults.items():
        yield Finding.at(path, None, f"cannot read these settings: {reason}")
