"""Mermaid text and marker blocks."""
