"""The note that a user means by a key, a path or a name."""

from contextlib import suppress

from vaultdag.errors import UsageError
from vaultdag.notes.kinds import KNOWN, without_md
from vaultdag.text import fold, listed, nfc
from vaultdag.vault.vault import Vault


def find_note(vault: Vault, name: str) -> str:
    """Its path from the vault's root."""
    text = nfc(name.removeprefix("[[").removesuffix("]]"))
    resolver = vault.resolver
    if name in vault.known and name not in vault.graph.holders:
        return name
    if path := vault.graph.path_of(text) or resolver.at(text) or resolver.at(f"{text}.md"):
        return path
    ending = "/" + fold(without_md(text))
    matches = [path for path in resolver.candidates(text) if f"/{fold(without_md(path))}".endswith(ending)]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise UsageError(f'"{name}" could be {listed(matches)}; give its path')
    near = vault.near_misses.of(text)
    raise UsageError(f'no note is called "{name}"' + (f'; did you mean "{near.paths[0]}"?' if near else ""))


def find_target(vault: Vault, path: str) -> str:
    """A file or folder, which need not exist. What has no extension may also be a key or a name."""
    if not path or path in vault.files.folders or path.lower().endswith(KNOWN):
        return vault.resolver.at(path) or path
    with suppress(UsageError):
        return find_note(vault, path)
    return path
