"""What changed in an input since a review: its earlier text, its diff and its class."""
