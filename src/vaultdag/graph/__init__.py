"""`Dag`, its algorithms and the six graph checks. Knows nothing of files."""
