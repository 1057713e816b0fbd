import pytest

from vaultdag.syntax.document import parse
from vaultdag.syntax.facts import FileFacts, LinkFlag, MarkerRole, checksum

NOTE = b"""\
---
Aliases: [Pot]
up: "[[Shelf]]"
---
# Glaze

![[kiln.png]] #clay ^mix
%% vaultdag-ignore %%
"""


def test_facts_come_back_whole_from_their_stored_form():
    facts = parse(NOTE, "N.md")

    restored = FileFacts.from_bytes(facts.to_bytes())

    assert restored == facts
    assert restored.property_names == ("aliases", "up")
    assert restored.aliases == ("Pot",)
    assert [link.target for link in restored.links] == ["Shelf", "kiln.png"]
    assert restored.has_link_with(LinkFlag.EMBED)
    assert [tag.name for tag in restored.body_tags] == ["clay"]
    assert [marker.role for marker in restored.markers] == [MarkerRole.IGNORE_BELOW]
    assert restored.outline.titles == ["Glaze"]


def test_a_file_that_was_not_opened_says_why():
    facts = FileFacts.for_unopened_file("permission denied")

    assert facts.fault.role is MarkerRole.UNOPENED
    assert facts.fault.text == "permission denied"
    assert not facts.is_readable
    assert facts.outline is None


def test_anchors_are_the_same_until_a_heading_or_an_id_changes():
    facts = parse(NOTE, "N.md")
    shifted = parse(NOTE.replace(b"Pot", b"Teapot"), "N.md")
    renamed = parse(NOTE.replace(b"^mix", b"^blend"), "N.md")

    assert facts.has_same_anchors(shifted)
    assert not facts.has_same_anchors(renamed)


@pytest.mark.parametrize(
    ("old", "new"), [(b"cone 10", b"cone 01"), (b"", b"\0"), (b"plumless", b"buckeroo")]
)
def test_an_edit_changes_the_checksum_even_if_it_keeps_the_crc(old, new):
    assert checksum(old) != checksum(new)
