"""Running expressions, bases and their views over the index, and recording what they read."""
