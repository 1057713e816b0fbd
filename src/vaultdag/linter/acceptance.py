"""Planning changes to the accepted findings."""

from collections import Counter
from collections.abc import Callable

from vaultdag.findings.accepted import Accepted, Identity, identity
from vaultdag.findings.finding import Finding
from vaultdag.index.index import Index
from vaultdag.linter.linter import Scope
from vaultdag.sources.shared_state import ACCEPTED
from vaultdag.text import counted, nfc
from vaultdag.write.edit import Change, Edit

# The subject of these is a path, with or without an anchor.
_ABOUT_A_PATH = ("broken-anchor", "ambiguous-link", "incomplete-index", "unknown-input")


def plan_accept(
    index: Index, findings: list[Finding], replacing: Scope | None = None
) -> tuple[Edit, int]:
    """Accept these. Within `replacing`, whatever was accepted before and is now fixed drops out."""
    accepted = Accepted(index.files)
    kept = {
        old: count
        for old, count in accepted.counts.items()
        if not (replacing and replacing.has_path(old.path) and replacing.has_rule(old.rule))
        or old.path in index.broken  # its findings are unknown, not fixed
    }
    for found, count in Counter(map(identity, findings)).items():
        kept[found] = count if replacing else min(count + kept.get(found, 0), 1 << 62)
    change = Change(ACCEPTED, accepted.data, accepted.encode(kept))
    return Edit(f"accept {counted(len(findings), 'finding')}", (change,)), len(findings)


def accepted_after_move(
    index: Index, moved: Callable[[str], str], *, only_subjects: bool = False
) -> Edit:
    """With `only_subjects` the files stay where they are, and it is the links to them that move."""

    def follow(old: Identity) -> Identity:
        path, hash_sign, anchor = old.subject.partition("#")
        is_path = old.rule in _ABOUT_A_PATH and (hash_sign or old.rule != "unknown-input")
        subject = nfc(moved(path)) + hash_sign + anchor if is_path else old.subject
        return Identity(old.path if only_subjects else nfc(moved(old.path)), old.rule, subject)

    accepted = Accepted(index.files)
    followed = {follow(old): count for old, count in accepted.counts.items()}
    data = accepted.data if followed == accepted.counts else accepted.encode(followed)
    return Edit("", (Change(ACCEPTED, accepted.data, data),))
