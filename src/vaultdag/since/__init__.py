"""What is new on a branch: the findings and stale notes that its merge base did not have."""
