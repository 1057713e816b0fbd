"""Record that notes were checked against their inputs.

examples:
  vaultdag review "Planting plan"
  vaultdag review --only formatting,links
  vaultdag review --all
"""

from argparse import ArgumentParser, Namespace

from vaultdag.cli.common import add_shared, names, notes_given
from vaultdag.cli.output import answer, tell
from vaultdag.reports.diff_text import diff_lines
from vaultdag.reports.paint import plain
from vaultdag.reports.payloads import review_payload
from vaultdag.reviews.review import UnseenChangeError
from vaultdag.syntax.content import TRIVIAL
from vaultdag.text import counted, listed, printable


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("notes", metavar="NOTE", nargs="*", help="a key, a path or a unique name")
    add("--all", action="store_true", help="every note that is not fresh")
    add(
        "--only",
        metavar="CLASS,..",
        type=names,
        default=[],
        help=f"stale by no more than {listed(TRIVIAL)}",
    )
    add(
        "--seen",
        metavar="TOKEN",
        help="refuse if the inputs have moved since `why` gave this token",
    )
    add_shared(parser, "--today", "--json", "--vault", "--no-cache")


def run(arguments: Namespace) -> int:
    workspace, notes = notes_given(arguments, *arguments.notes)
    try:
        review = workspace.review(
            *notes,
            all=arguments.all,
            only=arguments.only,
            seen=arguments.seen,
            today=arguments.today,
        )
    except UnseenChangeError as error:
        for line in diff_lines("".join(cause.diff for cause in error.causes), plain):
            tell(line)
        raise
    count = f"{counted(len(review.reviewed), 'note')}: " if len(review.reviewed) > 3 else ""
    lines = [
        f"Reviewed {count}{listed(review.reviewed)}." if review.reviewed else "Nothing to review."
    ]
    lines += [f"  {key}: {cause.text}" for key, causes in review.causes.items() for cause in causes]
    answer(arguments.json, review_payload(review), map(printable, lines))
    for key, inputs in review.waiting.items():
        tell(f"{key} stays in the queue while it waits on {listed(inputs)}.")
    if review.skipped:
        tell(f"Skipped until what is unreadable is mended: {listed(review.skipped)}.")
    return 0
