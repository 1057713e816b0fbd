"""The review queue as a list that is ticked inside Obsidian."""
