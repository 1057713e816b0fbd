"""The ledger against a naive model that remembers whole texts and never loses track of a note."""

from contextlib import ExitStack
from copy import deepcopy
from dataclasses import dataclass, field

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from support import declares, fresh_vault, reads

from vaultdag.errors import VaultdagError

COUNT = 5
NOTES = st.integers(0, COUNT - 1)
WORDS = st.sampled_from(["one", "two", "three"])
# `Summary` reads this view, which has a row for each note with a rating.
RATED = "views:\n  - name: Rated\n    filters: rating > 0\n    order: [rating]\n"
SETTINGS = """ignore-sections = ["Backlinks"]
ignore-properties = ["rating", "status"]
retired = 'status == "superseded"'
"""
LEDGER = ".vaultdag/reviews.jsonl"
# Stands for an input's content where two merged reviews saw different ones.
DISPUTED = object()


@dataclass
class Note:
    """A note as it is now. Its text is one word, and its inputs are the numbers of other notes."""

    name: str
    kind: str
    inputs: list
    word: str = "one"
    backlinks: str = ""  # the word in its ignored section, if it has one
    is_retired: bool = False
    rating: int = 0  # an ignored property, which only the view shows
    is_broken: bool = False
    is_present: bool = True
    # False once it has changed in a way that the ledger may be unable to follow.
    is_exact: bool = True


@dataclass
class Memory:
    """What a note's last review saw: its own content, and that of each input."""

    content: object
    inputs: dict = field(default_factory=dict)


class Reviews(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.cleanup = ExitStack()
        self.vault = self.cleanup.enter_context(fresh_vault())
        self.renames = 0

    def teardown(self):
        self.cleanup.close()

    @initialize(data=st.data())
    def begin(self, data):
        self.notes = []
        for index in range(COUNT):
            inputs = []
            if index:
                inputs = data.draw(st.lists(st.integers(0, index - 1), unique=True, max_size=2))
            kind = data.draw(st.sampled_from(["plain", "derived" if inputs else "source"]))
            self.notes.append(Note(f"Note {index}", kind, inputs))
        self.vault.write({"Anchor.md": "", "vaultdag.toml": SETTINGS})
        self.vault.write({"All.base": RATED, "Summary.md": reads("[[All.base#Rated]]")})
        self.seen_rows = {}
        self.save()
        self.vault.baseline()
        self.memory = {}
        for index in range(COUNT):
            self.remember(index)

    # The vault

    def entry_for(self, index):
        note = self.notes[index]
        return f"[[{note.name}]]" if note.kind == "plain" else f"key{index}"

    def text_of(self, index):
        note = self.notes[index]
        entries = [self.entry_for(source) for source in note.inputs]
        body = f"{index} {note.word}"
        if note.backlinks:
            body += f"\n\n## Backlinks\n{note.backlinks}"
        extra = f"rating: {note.rating}\n"
        if note.is_retired:
            extra += "status: superseded\n" if index % 2 else "vaultdag-ignore: [stale]\n"
        if note.is_broken:
            extra += "a: b: c\n"
        if note.kind == "plain":
            return reads(*entries, body=body, extra=extra)
        return declares(f"key{index}", note.kind, *entries, body=body, extra=extra)

    def save(self):
        """Make the files on disk those of the model."""
        for path in self.vault.root.glob("Note *"):
            path.unlink()
        for index, note in enumerate(self.notes):
            if note.is_present:
                self.vault.write({f"{note.name}.md": self.text_of(index)})

    def make_new_name(self, index):
        self.renames += 1
        return f"Note {index}-{self.renames}"

    # The model

    def content_of(self, index):
        """Return all that counts in a note's digest, or None while it is deleted.

        That is its word, and any key that it lists and no note declares, which is then mere text.
        """
        note = self.notes[index]
        if not note.is_present:
            return None
        declared = [source for source in note.inputs if self.notes[source].kind != "plain"]
        return note.word, [source for source in declared if not self.notes[source].is_present]

    def list_rows(self):
        """Return the rating in each row of the view, by the note's name."""
        sound = [note for note in self.notes if note.is_present and not note.is_broken]
        return {note.name: note.rating for note in sound if note.rating}

    def list_tracked_inputs(self, index):
        sources = self.notes[index].inputs
        return [source for source in sources if not self.is_citation(index, source)]

    def is_citation(self, index, source):
        """In a plain note, a key is mere text if no note declares it and no review recorded it."""
        entry_is_key = self.notes[source].kind != "plain"
        if self.notes[index].kind != "plain" or not entry_is_key or self.notes[source].is_present:
            return False
        return source not in self.memory[index].inputs

    def remember(self, index):
        inputs = {source: self.content_of(source) for source in self.list_tracked_inputs(index)}
        self.memory[index] = Memory(self.content_of(index), inputs)

    def is_blocked(self, index):
        """Return whether a note or one of its inputs is broken."""
        notes = [self.notes[other] for other in (index, *self.notes[index].inputs)]
        return any(note.is_broken and note.is_present for note in notes)

    def is_stale(self, index):
        seen = self.memory[index].inputs
        if set(seen) != set(self.list_tracked_inputs(index)):
            return True
        return any(self.has_changed(source, content) for source, content in seen.items())

    def has_changed(self, source, seen):
        """Return whether an input makes stale a reader that saw this content in it."""
        if seen is DISPUTED:
            return True
        source_note = self.notes[source]
        if source_note.kind == "derived" and source_note.is_present and not source_note.is_retired:
            has_reviewed_edit = seen != self.memory[source].content
            return seen != self.content_of(source) and has_reviewed_edit
        return seen != self.content_of(source)

    def is_in_graph(self, index):
        """A plain note whose only entries are keys that have gone is a node only by its record."""
        note = self.notes[index]
        return note.kind != "plain" or any(self.content_of(source) for source in note.inputs)

    def are_all_exact(self):
        return all(note.is_exact for note in self.notes)

    def are_all_sound(self):
        return all(note.is_present and not note.is_broken for note in self.notes)

    # The steps

    @rule(index=NOTES, word=WORDS)
    def edit_or_revert(self, index, word):
        self.notes[index].word = word
        self.save()

    @rule(index=NOTES, word=WORDS | st.just(""))
    def edit_an_ignored_section(self, index, word):
        self.notes[index].backlinks = word
        self.save()

    @rule(index=NOTES, rating=st.integers(0, 2))
    def rate(self, index, rating):
        self.notes[index].rating = rating
        self.save()

    @rule()
    def review_the_summary(self):
        self.vault.api.review("Summary")
        self.seen_rows = self.list_rows()

    @rule(index=NOTES)
    def retire_or_bring_back(self, index):
        note = self.notes[index]
        note.is_retired = not note.is_retired
        self.save()

    @rule(index=NOTES, source=NOTES)
    def add_or_remove_an_input(self, index, source):
        note = self.notes[index]
        if source >= index or note.kind == "source":
            return
        if source in note.inputs:
            note.inputs = [other for other in note.inputs if other != source]
        else:
            note.inputs = [*note.inputs, source]
        if note.kind == "plain":  # it may have had no record
            note.is_exact = False
        self.save()

    @rule(index=NOTES)
    def break_or_fix(self, index):
        note = self.notes[index]
        note.is_broken = not note.is_broken
        self.save()

    @rule(index=NOTES)
    def delete_or_restore(self, index):
        note = self.notes[index]
        note.is_present = not note.is_present
        if note.kind == "plain":
            note.is_exact = False
        self.save()

    @rule(index=NOTES, breaks=st.booleans())
    def rename_elsewhere(self, index, breaks):
        note = self.notes[index]
        note.name = self.make_new_name(index)
        if breaks:
            note.is_broken = True
        if note.kind == "plain":
            note.is_exact = False
        self.save()

    @precondition(lambda self: self.are_all_sound())
    @rule(index=NOTES)
    def move(self, index):
        note = self.notes[index]
        old_name = note.name
        was_summary_fresh = self.seen_rows == self.list_rows()
        note.name = self.make_new_name(index)
        if was_summary_fresh:
            self.seen_rows = self.list_rows()
        self.vault.api.move(f"{old_name}.md", f"{note.name}.md")

    @rule(index=NOTES)
    def review(self, index):
        note = self.notes[index]
        if not note.is_present or not (note.inputs or note.kind == "derived"):
            return
        if self.is_blocked(index):
            if self.are_all_exact():
                with pytest.raises(VaultdagError):
                    self.vault.api.review(note.name)
        elif self.is_in_graph(index):
            self.vault.api.review(note.name)
            self.remember(index)

    @precondition(lambda self: self.are_all_sound() and self.are_all_exact())
    @rule(ours=NOTES, theirs=NOTES, edited=NOTES, word=WORDS)
    def review_on_two_branches_and_merge(self, ours, theirs, edited, word):
        if not (self.notes[ours].inputs and self.notes[theirs].inputs):
            return
        base_ledger = self.vault.read(LEDGER)
        base_memory = deepcopy(self.memory)

        self.review(ours)
        our_lines = self.vault.read(LEDGER).splitlines()
        our_memory = self.memory[ours]

        self.vault.write({LEDGER: base_ledger})
        self.memory = base_memory
        self.edit_or_revert(edited, word)
        self.review(theirs)

        self.vault.write({LEDGER: "\n".join([*our_lines, self.vault.read(LEDGER)])})
        if ours == theirs:
            self.memory[ours] = merge_memories(our_memory, self.memory[theirs])
        else:
            self.memory[ours] = our_memory

    @invariant()
    def nothing_is_missed_and_nothing_is_needless(self):
        states = {item.path: item.state for item in self.vault.api.stale().nodes}
        assert ("Summary.md" in states) == (self.seen_rows != self.list_rows()), states
        must_agree = self.are_all_exact() and not any(note.is_broken for note in self.notes)
        for index, note in enumerate(self.notes):
            if not note.is_present or not (note.inputs or note.is_exact):
                continue
            state = states.get(f"{note.name}.md", "fresh")
            if note.is_retired:
                assert state == "fresh" or note.is_broken, (index, states)
                continue
            needs_attention = self.is_stale(index) or (note.inputs and self.is_blocked(index))
            if needs_attention and (note.is_exact or self.is_in_graph(index)):
                assert state in ("stale", "waiting", "new", "unreadable"), (index, states)
            if must_agree:
                assert (state == "stale") == self.is_stale(index), (index, states)


def merge_memories(ours, theirs):
    """Return what two reviews of one note agree on."""
    inputs = {
        source: content if content == ours.inputs[source] else DISPUTED
        for source, content in theirs.inputs.items()
    }
    content = ours.content if ours.content == theirs.content else object()  # which equals nothing
    return Memory(content, inputs)


TestReviews = Reviews.TestCase
TestReviews.settings = settings(stateful_step_count=20)
