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
LEDGER = ".vaultdag/reviews.jsonl"
DISPUTED = object()


@dataclass
class Note:
    name: str
    kind: str
    inputs: list
    word: str = "one"
    is_broken: bool = False
    is_present: bool = True
    is_exact: bool = (
        True  # false once it is renamed in a way that the ledger may be unable to follow
    )


@dataclass
class Memory:
    word: str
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
            inputs = (
                data.draw(st.lists(st.integers(0, index - 1), unique=True, max_size=2))
                if index
                else []
            )
            kind = data.draw(st.sampled_from(["plain", "derived" if inputs else "source"]))
            self.notes.append(Note(f"Note {index}", kind, inputs))
        self.vault.write({"Anchor.md": ""})
        self.save()
        self.vault.baseline()
        self.memory = {}
        for index in range(COUNT):
            self.remember(index)

    def key(self, index):
        return self.notes[index].name if self.notes[index].kind == "plain" else f"key{index}"

    def save(self):
        for path in self.vault.root.glob("Note *"):
            path.unlink()
        for index, note in enumerate(self.notes):
            entries = [
                f"[[{self.key(i)}]]" if self.notes[i].kind == "plain" else self.key(i)
                for i in note.inputs
            ]
            parts = {"body": f"{index} {note.word}", "extra": "a: b: c\n" * note.is_broken}
            text = (
                reads(*entries, **parts)
                if note.kind == "plain"
                else declares(f"key{index}", note.kind, *entries, **parts)
            )
            self.vault.write({f"{note.name}.md": text} if note.is_present else {})

    def word(self, index):
        return self.notes[index].word if self.notes[index].is_present else None

    def remember(self, index):
        self.memory[index] = Memory(
            self.notes[index].word, {i: self.word(i) for i in self.notes[index].inputs}
        )

    def is_blocked(self, index):
        return any(
            self.notes[i].is_broken and self.notes[i].is_present
            for i in (index, *self.notes[index].inputs)
        )

    def is_stale(self, index):
        seen = self.memory[index].inputs

        def has_moved(i):
            is_reworded = (
                self.notes[i].kind == "derived" and self.word(i) and seen[i] == self.memory[i].word
            )
            return seen[i] is DISPUTED or (seen[i] != self.word(i) and not is_reworded)

        return set(seen) != set(self.notes[index].inputs) or any(map(has_moved, seen))

    @rule(index=NOTES, word=WORDS)
    def edit_or_revert(self, index, word):
        self.notes[index].word = word
        self.save()

    @rule(index=NOTES, source=NOTES)
    def add_or_remove_an_input(self, index, source):
        note = self.notes[index]
        if source < index and note.kind != "source":
            note.inputs = [i for i in note.inputs if i != source] + [source] * (
                source not in note.inputs
            )
            note.is_exact &= note.kind == "derived"  # a plain note may have had no record
            self.save()

    @rule(index=NOTES)
    def break_or_mend(self, index):
        self.notes[index].is_broken ^= True
        self.save()

    @rule(index=NOTES)
    def delete_or_restore(self, index):
        self.notes[index].is_present ^= True
        self.notes[index].is_exact &= self.notes[index].kind != "plain"
        self.save()

    @rule(index=NOTES, breaks=st.booleans())
    def rename_elsewhere(self, index, breaks):
        note = self.notes[index]
        self.renames += 1
        note.name, note.is_broken = f"Note {index}-{self.renames}", note.is_broken or breaks
        note.is_exact &= note.kind != "plain"
        self.save()

    @precondition(lambda self: all(note.is_present and not note.is_broken for note in self.notes))
    @rule(index=NOTES)
    def move(self, index):
        self.renames += 1
        old, self.notes[index].name = self.notes[index].name, f"Note {index}-{self.renames}"
        self.vault.api.move(f"{old}.md", f"{self.notes[index].name}.md")

    @rule(index=NOTES)
    def review(self, index):
        note = self.notes[index]
        if not note.is_present or not (note.inputs or note.kind == "derived"):
            return
        if self.is_blocked(index) and self.is_exact():
            with pytest.raises(VaultdagError):
                self.vault.api.review(note.name)
        elif not self.is_blocked(index) and self.is_listed(index):
            self.vault.api.review(note.name)
            self.remember(index)

    def is_listed(self, index):
        """A plain note whose only entries are keys that have gone is a node only by its record."""
        return self.notes[index].kind != "plain" or any(
            self.word(i) for i in self.notes[index].inputs
        )

    @precondition(
        lambda self: all(n.is_present and not n.is_broken and n.is_exact for n in self.notes)
    )
    @rule(ours=NOTES, theirs=NOTES, edited=NOTES, word=WORDS)
    def review_on_two_branches_and_merge(self, ours, theirs, edited, word):
        if not (self.notes[ours].inputs and self.notes[theirs].inputs):
            return
        base, remembered = self.vault.read(LEDGER), deepcopy(self.memory)
        self.review(ours)
        our_lines, our_memory = self.vault.read(LEDGER).splitlines(), self.memory[ours]
        self.vault.write({LEDGER: base})
        self.memory = remembered
        self.edit_or_revert(edited, word)
        self.review(theirs)
        self.vault.write({LEDGER: "\n".join([*our_lines, self.vault.read(LEDGER)])})
        if ours == theirs:
            mine = self.memory[ours]
            inputs = {
                i: seen if seen == our_memory.inputs[i] else DISPUTED
                for i, seen in mine.inputs.items()
            }
            our_memory = Memory(mine.word if mine.word == our_memory.word else object(), inputs)
        self.memory[ours] = our_memory

    def is_exact(self):
        return all(note.is_exact for note in self.notes)

    @invariant()
    def nothing_is_missed_and_nothing_is_needless(self):
        states = {entry.path: entry.state for entry in self.vault.api.stale().nodes}
        is_calm = self.is_exact() and not any(note.is_broken for note in self.notes)
        for index, note in enumerate(self.notes):
            state = states.get(f"{note.name}.md", "fresh")
            if not note.is_present or not (note.inputs or note.is_exact):
                continue
            if (self.is_stale(index) or (note.inputs and self.is_blocked(index))) and (
                note.is_exact or self.is_listed(index)
            ):
                assert state in ("stale", "waiting", "new", "unreadable"), (index, states)
            if is_calm:
                assert (state == "stale") == self.is_stale(index), (index, states)


TestReviews = Reviews.TestCase
TestReviews.settings = settings(stateful_step_count=20)
