from contextlib import suppress

from vaultdag.findings.finding import HINT, Finding
from vaultdag.findings.rule import Context, Findings, file_rule
from vaultdag.index.index import Index
from vaultdag.index.terms import Trait
from vaultdag.syntax.content import Recipe
from vaultdag.syntax.file_names import without_md


@file_rule("duplicate-note", HINT, Trait.TWIN)
def duplicate_note(context: Context, path: str) -> Findings:
    """A note that has some text, and the same content as another.

    Links and edits get divided between the two. The one with the shortest path counts as the
    original. `vaultdag relink` points the copy's links at it, and `vaultdag rm` takes the copy away.

    Fails:

        ==> Kiln.md <==
        Fired on Fridays.
        ==> Kiln 1.md <==
        Fired on Fridays.

    Passes:

        ==> Kiln.md <==
        Fired on Fridays.
        ==> Kiln 1.md <==
        Fired on Mondays.
    """
    if path not in context.originals:
        context.originals |= _originals(context.index, path)
    if (original := context.originals[path]) != path:
        finding = Finding.at(
            path, None, f'this note has the same content as "{without_md(original)}"'
        )
        yield finding.because(without_md(original))


def _originals(index: Index, note: str) -> dict[str, str]:
    from vaultdag.ledger.digest_jobs import digests_of  # the parsers are slow to import

    recipe, firsts = Recipe(index.config.ignore_properties), dict[str | None, str]()
    originals = {path: path for path in index.twins.of(index.facts(note).fingerprint)}
    for path in sorted(originals.keys() - index.symlinks, key=lambda path: (len(path), path)):
        with suppress(OSError):
            [digest] = digests_of(recipe, index.files.source(path), path, ("",))
            originals[path] = firsts.setdefault(digest, path)
    return originals
