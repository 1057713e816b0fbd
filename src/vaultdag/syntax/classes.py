"""The four classes of change. They stand apart from `change`, which imports the parsers."""

FORMATTING, LINKS, PROPERTIES = TRIVIAL = ("formatting", "links", "properties")
CONTENT = "content"
