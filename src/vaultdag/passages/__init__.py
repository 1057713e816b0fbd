"""Finding the passages of a stale note that a change affects, and scoring how much it matters."""
