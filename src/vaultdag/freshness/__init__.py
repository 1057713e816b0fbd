"""The review ledger, the states that follow from it, diffs and impact."""
