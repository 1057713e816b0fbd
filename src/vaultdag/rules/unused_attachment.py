from collections.abc import Iterator

from vaultdag.notes.kinds import MEDIA, name_of
from vaultdag.rules.finding import HINT, Finding
from vaultdag.rules.rule import rule
from vaultdag.text import fold
from vaultdag.vault.affixes import Affixes
from vaultdag.vault.links import joined_files
from vaultdag.vault.vault import Vault


@rule("unused-attachment", HINT)
def unused_attachment(vault: Vault) -> Iterator[Finding]:
    """An image, audio, video or PDF file whose name appears in no note, canvas or base.

    Any mention counts, in code, HTML or a plain property too, so that what is reported is
    safe to look at for deletion.

    Fails:

        ==> art/pot.png <==

    Passes:

        ==> Pots.md <==
        <img src="art/pot.png">
        ==> art/pot.png <==
    """
    unlinked = [
        path for path in vault.files.paths if path not in vault.notes and path.lower().endswith(MEDIA)
    ]
    unlinked = [path for path in unlinked if path not in joined_files(vault)]
    if not unlinked or vault.has_unopened:
        return
    mentions = Affixes(
        {m for path, note in vault.notes.items() if path not in vault.reports for m in note.mentions}
    )
    for path in unlinked:
        name = fold(name_of(path))
        before = (mention[-len(name) - 1 : -len(name)] for mention in mentions.ending(name))
        if all(letter.isascii() and letter.isalnum() for letter in before):  # `data.png` is no `a.png`
            yield Finding.at(path, None, "no note, canvas or base mentions this file")
