from collections.abc import Iterator

from vaultdag.graph.checks import unknown_inputs
from vaultdag.notes.kinds import name_of, without_md
from vaultdag.notes.properties import Name
from vaultdag.rules._graph import entry_of
from vaultdag.rules._links import is_mendable, near_miss, near_miss_help, relink
from vaultdag.rules.finding import ERROR, Finding
from vaultdag.rules.rule import Remedy, rule
from vaultdag.text import fold
from vaultdag.vault.discovery import is_outside
from vaultdag.vault.inputs import Form, Input
from vaultdag.vault.near_miss import typo_of
from vaultdag.vault.vault import Vault, per_vault


def _fix(vault: Vault, finding: Finding, data: bytes) -> list[Remedy]:
    from vaultdag.edits.splice import rewrite_value

    found = next(found for found in vault.graph.inputs[finding.path] if found.start == finding.offset)
    if found.form == Form.LINK:
        return relink(vault, finding, data, found.link)
    entry = _meant(vault, found, finding.path)
    return [Remedy(f"list {entry}", [rewrite_value(data, found[:2], entry)])] if entry else []


@rule("unknown-input", ERROR, _fix)
def unknown_input(vault: Vault) -> Iterator[Finding]:
    """An entry of `inputs` that names no node, file or section.

    A note cannot go stale from an input that is not there. This is a link or a path that
    leads nowhere, or a near miss of a key or a name. In a declared node, it is any bare text
    that is no declared key or path.

    Fails:

        ==> Plan.md <==
        ---
        inputs: ["[[Survey#Results]]"]
        ---
        ==> Survey.md <==
        # Method

    Passes:

        ==> Plan.md <==
        ---
        inputs: ["[[Survey#Method]]"]
        ---
        ==> Survey.md <==
        # Method
    """
    for violation in unknown_inputs(vault.dag):
        path, found = vault.graph.paths[violation.position], entry_of(vault, violation)
        if found.form == Form.WORD and _may_be_in_a_broken_note(vault, found.target):
            continue
        near = near_miss(vault, found.target) if found.form == Form.LINK and not found.path else None
        message = violation.message.replace(violation.input, found.text)
        help = near_miss_help(found.target, near) or _help(vault, found, path)
        subject = f"{found.path}#{fold(found.anchor)}" if found.path else fold(found.text)
        yield Finding.at(path, found, message, help, subject, fixable=is_mendable(path, found.target, near))


def _help(vault: Vault, found: Input, source: str) -> str | None:
    if found.path:
        return f'{found.path} has no {"block" if found.anchor[0] == "^" else "heading"} "{found.anchor}"'
    if found.form != Form.LINK and is_outside(found.target) and not vault.may_read(found.target):
        return "a file outside the vault must lie under a folder listed in `roots` in vaultdag.toml"
    if found.is_glob:
        return "no file matches"
    entry = found.form != Form.LINK and _meant(vault, found, source)
    return f'did you mean "{entry}"?' if entry else None


def _meant(vault: Vault, found: Input, source: str) -> str | None:
    """The key, link or folder that a bare entry was probably meant to be."""
    text, (keys, affixes) = fold(found.target), vault.folded_keys
    if text in keys:
        return keys[text]
    if path := vault.resolver.resolve(found.target, source):
        return f"[[{vault.resolver.spelling(path, source)}]]"
    if found.form == Form.WORD and vault.members(f"{found.target}/"):
        return f"{found.target}/"
    if key := typo_of(text, affixes):
        return keys[key]
    near = vault.near_misses.of(found.target)
    return near and f"[[{vault.resolver.spelling(near.paths[0], source)}]]"


def _may_be_in_a_broken_note(vault: Vault, key: str) -> bool:
    return bool(vault.broken) and (vault.has_unopened or name_of(key) in _keyless_broken_names(vault))


@per_vault
def _keyless_broken_names(vault: Vault) -> set[str]:
    keyed = vault.valued(Name.NODE)
    return {
        without_md(name_of(path))
        for path in vault.broken
        if path not in keyed and path not in vault.unchecked
    }
