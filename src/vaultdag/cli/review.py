"""Record that notes were checked against their inputs.

examples:
  vaultdag review "Planting plan"
  vaultdag review --only formatting,links
  vaultdag review --all
"""

from argparse import ArgumentParser, Namespace

from vaultdag.cli.exit_code import ExitCode
from vaultdag.cli.options import add_common_options, add_today_option, parse_names
from vaultdag.cli.output import print_notice, print_result
from vaultdag.cli.paths import open_workspace_of_notes
from vaultdag.reports.diff_text import format_diff
from vaultdag.reports.paint import Lines, paint_plain
from vaultdag.reports.payloads.queue import serialize_review
from vaultdag.reviews.review import Review, UnseenChangeError
from vaultdag.syntax.content import TRIVIAL_CLASSES
from vaultdag.text import format_count, format_list, make_printable

_MOST_NAMED = 3  # With more notes than this, their number is given too.


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    add = parser.add_argument
    add("notes", metavar="NOTE", nargs="*", help="a key, a path or a unique name")
    add("--all", action="store_true", help="every note that is not fresh")
    add(
        "--only",
        metavar="CLASS,..",
        type=parse_names,
        default=[],
        help=f"stale by no more than {format_list(TRIVIAL_CLASSES)}",
    )
    add(
        "--seen",
        metavar="TOKEN",
        help="refuse if the inputs have moved since `why` gave this token",
    )
    add_today_option(parser)
    add_common_options(parser)


def run(arguments: Namespace) -> ExitCode:
    """Record the reviews and print them, or show the change for which they were refused."""
    workspace, notes = open_workspace_of_notes(arguments, arguments.notes)
    try:
        review = workspace.review(
            *notes,
            all=arguments.all,
            only=arguments.only,
            seen=arguments.seen,
            today=arguments.today,
        )
    except UnseenChangeError as error:
        for line in format_diff("".join(cause.diff for cause in error.causes), paint_plain):
            print_notice(line)
        raise
    print_result(serialize_review(review), _format_review(review), as_json=arguments.json)
    for key, inputs in review.waiting.items():
        print_notice(f"{key} stays in the queue while it waits on {format_list(inputs)}.")
    if review.skipped:
        print_notice(f"Skipped until what is unreadable is mended: {format_list(review.skipped)}.")
    return ExitCode.CLEAN


def _format_review(review: Review) -> Lines:
    """Yield a line that names the reviewed notes, and one for each change that was recorded."""
    names = make_printable(format_list(review.reviewed))
    if not review.reviewed:
        yield "Nothing to review."
    elif len(review.reviewed) > _MOST_NAMED:
        yield f"Reviewed {format_count(len(review.reviewed), 'note')}: {names}."
    else:
        yield f"Reviewed {names}."
    for key, causes in review.causes.items():
        for cause in causes:
            yield make_printable(f"  {key}: {cause.text}")
