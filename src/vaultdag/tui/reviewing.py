"""The TUI's commands that record reviews. None approves a change that has not been on screen."""

from collections.abc import Callable

from vaultdag.syntax.content import TRIVIAL_CLASSES
from vaultdag.text import format_count
from vaultdag.tui import wording
from vaultdag.tui.dialogs import Prompt, ReviewConfirmation
from vaultdag.tui.live import LiveApp
from vaultdag.workspace import triage
from vaultdag.workspace.triage import Approval, SeenTokens

_READ_FIRST = "Here is a change that you have not seen. Read it, and press the key again."


class ReviewingApp(LiveApp):
    """An app that can review the chosen notes or changes, or record a vault's first reviews."""

    async def action_review(self) -> None:
        """Review the chosen notes or changes, but first show any of them that were not seen."""
        await self._collect_seen_tokens(self._start_review)

    async def action_review_with_reason(self) -> None:
        """Review as `action_review` does, after asking for a reason to store with the review."""

        def ask_for_reason(tokens: SeenTokens) -> None:
            def review_if_answered(reason: str | None) -> None:
                if reason is not None:
                    self._start_review(tokens, reason)

            prompt = Prompt("The reason for this review", "enter reviews · esc cancels")
            self.push_screen(prompt, review_if_answered)

        await self._collect_seen_tokens(ask_for_reason)

    def action_review_trivial(self) -> None:
        """Review every note whose inputs changed only in formatting, links or properties."""
        self.start_write(
            lambda: wording.describe_review(self.workspace.review(only=TRIVIAL_CLASSES))
        )

    def action_baseline(self) -> None:
        """Record every node as reviewed today."""
        self.start_write(lambda: wording.describe_review(self.workspace.review(all=True)))

    def action_init(self) -> None:
        """Run `init`, and go to the first note that it finds out of date."""
        self.start_write(lambda: wording.describe_init(self.workspace.init()), moves_cursor=True)

    async def _collect_seen_tokens(self, review: Callable[[SeenTokens], None]) -> None:
        """Call `review` with the chosen rows' tokens, or else show a change that was not seen."""
        rows = self.browser.current_list
        if not rows.selected_ids and self.browser.pane.scroll_to_unseen_diff():
            self.say(_READ_FIRST)
        elif rows.chosen_rows and all(row.change for row in rows.chosen_rows):
            self._collect_tokens_of_changes(review)
        else:
            await self._collect_tokens_of_notes(review)

    def _collect_tokens_of_changes(self, review: Callable[[SeenTokens], None]) -> None:
        """Call `review` for the chosen changes, or else go to one that has not been seen."""
        rows = self.browser.current_list
        tokens: SeenTokens = {}
        for row in rows.chosen_rows:
            assert row.change is not None
            seen = triage.list_seen_approvals(row.change, self.browser.pane.seen_tokens)
            if not seen:
                self.browser.show_unseen(row)
                self.say(_READ_FIRST)
                return
            tokens |= seen
        review(tokens)

    async def _collect_tokens_of_notes(self, review: Callable[[SeenTokens], None]) -> None:
        """Call `review` for the chosen notes, once a dialog has shown any unseen changes."""
        chosen = self.browser.current_list.chosen_paths
        paths = [path for path in chosen if self.board.reviews.can_review(path)]
        if not paths:
            self.say(
                "This note cannot be reviewed yet. "
                "Press i to add an input, or b to mark everything as reviewed."
            )
            return
        all_seen = self.browser.pane.seen_tokens
        approvals = [Approval(path) for path in paths]
        tokens = {approval: all_seen[approval] for approval in approvals if approval in all_seen}
        unseen = [approval.path for approval in approvals if approval not in all_seen]
        if not unseen:
            review(tokens)
            return

        def review_if_confirmed(confirmed_tokens: SeenTokens | None) -> None:
            if confirmed_tokens:
                review(tokens | confirmed_tokens)

        question = f"Review {format_count(len(paths), 'note')}?"
        await self.push_screen(
            ReviewConfirmation(question, unseen, self.board), review_if_confirmed
        )

    def _start_review(self, tokens: SeenTokens, reason: str = "") -> None:
        """Start recording what was seen, and move the cursor past it."""
        only_skipped_are_left = self.browser.advance_past(tokens)
        if only_skipped_are_left:
            self.drop_waiting_reviews()  # Further presses were not meant for those.
        inputs = list(dict.fromkeys(approval.input for approval in tokens if approval.input))

        def review() -> str:
            reviews = triage.review_as_seen(self.workspace, tokens, reason)
            return wording.describe_reviews(reviews, inputs)

        self.start_write(review, moves_cursor=True)
