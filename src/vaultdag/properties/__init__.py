"""The `properties` command: an inventory of properties, checks to suggest, and edits in bulk."""
