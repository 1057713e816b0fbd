"""`Dag`, its algorithms, the six graph checks and closure hashing. Knows nothing of files."""
