"""Mark notes as reviewed, once you have checked them against their inputs.

A reviewed note is fresh until one of its inputs changes again. The note itself is not
edited.

examples:
  vaultdag review "Planting plan"
  vaultdag review --input "Seed prices" --reason "only a new supplier"
  vaultdag review --commit HEAD
  vaultdag review --only formatting,links
  vaultdag review --all
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Mapping

from vaultdag.cli.exit_code import ExitCode
from vaultdag.cli.options import add_common_options, add_today_option, parse_names
from vaultdag.cli.output import print_notice, print_result
from vaultdag.cli.paths import make_command_formatter, open_workspace_of_notes
from vaultdag.diffs.causes import Cause
from vaultdag.groups import group_by_key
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
    add("notes", metavar="NOTE", nargs="*", help="a note's name, path or key")
    add("--all", action="store_true", help="review every note that is not fresh")
    add(
        "--only",
        metavar="CLASS,..",
        type=parse_names,
        default=[],
        help=f"approve only minor changes of these kinds: {format_list(TRIVIAL_CLASSES)}",
    )
    add(
        "--input",
        metavar="INPUT",
        help="approve only this input's change, for the given notes or for all that use it",
    )
    add(
        "--commit",
        metavar="REV",
        action="append",
        default=[],
        help="approve only the changes made by this git commit alone; may be repeated",
    )
    add(
        "--reason",
        metavar="TEXT",
        default="",
        help="save a reason with the review, which `why` will show",
    )
    add(
        "--seen",
        metavar="TOKEN",
        help="stop if an input changed after `why` or `stale --by-change` gave this token",
    )
    add_today_option(parser)
    add_common_options(parser)


def run(arguments: Namespace) -> ExitCode:
    """Record the reviews and print them, or show the change for which they were refused."""
    if arguments.input is None:
        workspace, notes = open_workspace_of_notes(arguments, arguments.notes)
        input = None
    else:
        names = [arguments.input, *arguments.notes]
        workspace, [input, *notes] = open_workspace_of_notes(arguments, names)
    try:
        review = workspace.review(
            *notes,
            all=arguments.all,
            only=arguments.only,
            input=input,
            commits=arguments.commit,
            seen=arguments.seen,
            reason=arguments.reason,
            today=arguments.today,
        )
    except UnseenChangeError as error:
        for line in format_diff("".join(cause.diff for cause in error.causes), paint_plain):
            print_notice(line)
        raise
    print_result(serialize_review(review), _format_review(review), as_json=arguments.json)
    for line in _format_what_stays(review):
        print_notice(line)
    if arguments.commit and (review.remaining or not review.reviewed):
        command = make_command_formatter(workspace)("stale", "--by-change")
        print_notice(
            "A change is recorded only if git shows that these commits alone made it. "
            f"To see the commits behind each: {command}"
        )
    if review.skipped:
        print_notice(
            f"Skipped, because they or their inputs cannot be read: {format_list(review.skipped)}."
        )
    return ExitCode.CLEAN


def _format_review(review: Review) -> Lines:
    """Yield a line that names the reviewed notes, and one for each change that was recorded."""
    names = make_printable(format_list(review.reviewed))
    if not review.reviewed:
        yield "Nothing was recorded." if review.remaining else "Nothing to review."
    elif len(review.reviewed) > _MOST_NAMED:
        yield f"Reviewed {format_count(len(review.reviewed), 'note')}: {names}."
    else:
        yield f"Reviewed {names}."
    for line in _format_causes(review.causes):
        yield make_printable(f"  {line}")


def _format_what_stays(review: Review) -> Lines:
    """Yield what keeps the reviewed notes in the queue, or only a count if they are many."""
    staying = review.waiting.keys() | review.remaining.keys()
    if len(staying) > _MOST_NAMED:
        yield (
            f"{len(staying):,} notes stay in the queue, "
            "because of other changes or because they wait on other notes."
        )
        return
    for key, inputs in review.waiting.items():
        yield f"{key} stays in the queue while it waits on {format_list(inputs)}."
    for line in _format_causes(review.remaining):
        yield f"Still to review in {line}"


def _format_causes(causes_by_note: Mapping[str, Iterable[Cause]]) -> Lines:
    """Yield a line for each distinct cause, which names the notes that have it."""
    notes_by_text = group_by_key(
        (cause.text, key) for key, causes in causes_by_note.items() for cause in causes
    )
    for text, keys in notes_by_text.items():
        yield f"{format_list(keys, _MOST_NAMED)}: {text}"
