"""The parts of an overview of findings, and the command or setting that deals with each."""

from typing import NamedTuple

from vaultdag.findings.finding import Finding, Group, LintResult, Part, group_findings
from vaultdag.groups import group_by_key

ALLOW_UNWRITTEN = "allow-unwritten = true"
TITLES = {
    Part.FIXABLE: "Problems that vaultdag can fix for you",
    Part.TYPOS: "Damage that looks like a typo, or a note that moved",
    Part.DAMAGE: "Damage that needs your attention",
    Part.CHECKS: "Notes that fail your own checks",
    Part.WEB: "Dead web links",
    Part.UNWRITTEN: "Links to notes that are not written yet",
    Part.HINTS: "Hints, which are optional",
}
_LONGEST_RELINK = 160  # characters in its two names, past which nobody would check the command


class Advice(NamedTuple):
    """What to do about some findings. It has either a command or a setting.

    Attributes:
        words: What the command or the setting is for. A colon may follow them.
        command: The arguments of a vaultdag command, beginning with its name.
        setting: A line for the top of vaultdag.toml.
    """

    words: str
    command: tuple[str, ...] = ()
    setting: str | None = None


_ALLOW_UNWRITTEN = Advice("To allow such links", setting=ALLOW_UNWRITTEN)


def split_into_parts(result: LintResult) -> dict[Part, list[Finding]]:
    """Return the findings of each part that has any, in the order in which to read them."""
    by_part = group_by_key((result.part_of(finding), finding) for finding in result.findings)
    return {part: by_part[part] for part in Part if part in by_part}


def advise_on_part(part: Part, findings: list[Finding]) -> list[Advice]:
    """Return the next steps for a part's findings. The last is the one that deals with them."""
    listing = Advice("To list them", ("lint", f"--group={part.group_name}"))
    match part:
        case Part.FIXABLE:
            return [Advice("To fix them (add --dry-run to look first)", ("lint", "--fix"))]
        case Part.TYPOS:
            relink = _suggest_relink(group_findings(findings)[0], "If the first guess is right")
            return [listing, relink] if relink else [listing]
        case Part.WEB:
            return [listing._replace(command=(*listing.command, "--web"))]
        case Part.UNWRITTEN:
            return [_ALLOW_UNWRITTEN]
        case _:
            return [listing]


def advise_on_group(group: Group) -> Advice:
    """Return the one command or setting that deals with a group's findings."""
    choice = f"--group={group.subject or group.rule}"
    if all(finding.fixable for finding in group.findings):
        return Advice("To fix them", ("lint", "--fix", choice))
    if all(finding.is_unwritten for finding in group.findings):
        return _ALLOW_UNWRITTEN
    if group.findings[0].is_about_web:
        return Advice("To list them", ("lint", "--web", choice))
    relink = _suggest_relink(group, "If that guess is right")
    return relink or Advice("To list them", ("lint", choice))


def _suggest_relink(group: Group, words: str) -> Advice | None:
    """Return the `relink` command that takes a group's guess, if there is one to paste."""
    if not group.suggestion or not group.findings[0].can_be_relinked:
        return None
    names = (group.subject, group.suggestion)
    if any(name.startswith("-") or not name.isprintable() for name in names):
        return None
    if sum(map(len, names)) > _LONGEST_RELINK:
        return None
    return Advice(words, ("relink", *names))
