"""A query is checked again when an edit elsewhere changes what it matches."""


def list_rules_reporting(vault, path):
    return [finding.rule for finding in vault.api.lint().findings if finding.path == path]


def test_a_query_of_an_unwritten_note_follows_the_links_to_it(vault, settled):
    vault.write({"Q.base": 'filters: file.hasLink("Porcelain")\n', "A.md": "[[Porcelain]]"})
    before = list_rules_reporting(vault, "Q.base")

    vault.write({"A.md": "[[Something else]]"})

    assert (before, list_rules_reporting(vault, "Q.base")) == ([], ["unmatched-query"])


def test_a_note_is_unlinked_once_the_query_that_named_it_is_edited(vault, settled):
    vault.write({"Q.base": 'filters: file.hasLink("A")\n', "A.md": "one", "B.md": "two"})
    before = list_rules_reporting(vault, "A.md")

    vault.write({"Q.base": 'filters: file.hasLink("B") \n'})

    assert (before, list_rules_reporting(vault, "A.md")) == ([], ["unlinked-note"])


def test_a_query_of_a_tag_follows_its_last_use_and_its_first(vault, settled):
    vault.write({"Q.base": 'filters: file.hasTag("glaze")\n', "A.md": "#glaze", "B.md": "#glaze"})
    rules = [list_rules_reporting(vault, "Q.base")]

    for edit in ({"A.md": "none"}, {"B.md": "none"}, {"A.md": "#glaze", "B.md": "#Glaze/ash"}):
        vault.write(edit)
        rules.append(list_rules_reporting(vault, "Q.base"))

    assert rules == [[], [], ["unmatched-query"], []]


def test_a_query_of_an_unwritten_note_sees_a_new_link_to_it(vault, settled):
    vault.write({"Q.md": "```dataview\nLIST FROM [[Porcelain]]\n```\n[[A]]", "A.md": "[[Q]]"})
    before = list_rules_reporting(vault, "Q.md")

    vault.write({"A.md": "[[Q]] [[clays/porcelain.md]]"})

    assert (before, list_rules_reporting(vault, "Q.md")) == (["unmatched-query"], [])
