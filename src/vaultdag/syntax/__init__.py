"""Parsing a file's bytes into its facts: properties, links, headings, blocks, markers and content.

Nothing here reads or writes a file. `document.parse` is the way in.
"""
