"""Planning a move."""
