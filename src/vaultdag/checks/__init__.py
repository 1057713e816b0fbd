"""A vault's own conventions: the rules that its `[[check]]` tables describe."""
