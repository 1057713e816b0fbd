"""neuro's stamp and closure hashing, out of everyone else's way."""
