from vaultdag.findings.finding import ERROR, Finding
from vaultdag.findings.rule import Context, Findings, Remedy, file_rule
from vaultdag.graph.checks import unknown_input_message
from vaultdag.index.index import Index
from vaultdag.index.inputs import Form, Input
from vaultdag.index.near_miss import typo_of
from vaultdag.index.terms import Trait, stem
from vaultdag.rules.missing_targets import is_mendable, near_miss_help, relink
from vaultdag.sources.discovery import is_outside
from vaultdag.syntax.file_names import without_md
from vaultdag.syntax.properties import Name
from vaultdag.text import fold
from vaultdag.write.splice import rewrite_value


def _fix(context: Context, finding: Finding, data: bytes) -> list[Remedy]:
    found = next(
        found for found in context.index.inputs(finding.path) if found.start == finding.start
    )
    if found.form == Form.LINK:
        return relink(context, finding, data, found.link)
    entry = _meant(context.index, found, finding.path)
    return [Remedy(f"list {entry}", [rewrite_value(data, found[:2], entry)])] if entry else []


@file_rule("unknown-input", ERROR, Trait.UNKNOWN, fix=_fix, trusts_properties=True)
def unknown_input(context: Context, path: str) -> Findings:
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
    index = context.index
    for found in {
        found.text: found for found in reversed(index.inputs(path)) if not found.resolves
    }.values():
        if found.form == Form.WORD and (
            context.is_blind or _may_be_in_a_broken_note(index, found.target)
        ):
            continue
        near = context.near_miss(found.link) if found.form == Form.LINK and not found.path else None
        message = unknown_input_message(index.nodes[path][0], found.text)
        help = near_miss_help(found.target, near) or _help(index, found, path)
        subject = f"{found.path}#{fold(found.anchor)}" if found.path else fold(found.text)
        fixable = is_mendable(path, found.target, near)
        cause = f"{without_md(found.path)}#{found.anchor}" if found.path else found.target
        finding = Finding.at(path, found, message, help, subject, fixable=fixable)
        yield finding.because(cause, near and without_md(near.paths[0]))


def _help(index: Index, found: Input, source: str) -> str | None:
    if found.path:
        return f'{found.path} has no {"block" if found.anchor[0] == "^" else "heading"} "{found.anchor}"'
    if found.form != Form.LINK and is_outside(found.target) and not index.may_read(found.target):
        return "a file outside the vault must lie under a folder listed in `roots` in vaultdag.toml"
    if found.is_glob:
        return "no file matches"
    entry = found.form != Form.LINK and _meant(index, found, source)
    return f'did you mean "{entry}"?' if entry else None


def _meant(index: Index, found: Input, source: str) -> str | None:
    """The key, link or folder that a bare entry was probably meant to be."""
    text, (keys, sorted_keys) = fold(found.target), index.names.keys
    if text in keys:
        return keys[text]
    if path := index.resolver.resolve(found.target, source):
        return f"[[{index.resolver.spelling(path, source)}]]"
    if found.form == Form.WORD and index.is_folder(f"{found.target}/"):
        return f"{found.target}/"
    if key := typo_of(text, sorted_keys):
        return keys[key]
    near = index.names.near_misses.of(found.target)
    return near and f"[[{index.resolver.spelling(near.paths[0], source)}]]"


def _may_be_in_a_broken_note(index: Index, key: str) -> bool:
    namesakes = index.named.of(f"{stem(key)}.md") & index.broken
    return bool(namesakes - index.unchecked - index.filed.of(Name.NODE))
