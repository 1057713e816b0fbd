"""The full-screen terminal interface. It shows and asks, and `workspace/triage.py` decides."""
