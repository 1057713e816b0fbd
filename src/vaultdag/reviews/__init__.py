"""The review queue, and the recording of reviews."""
