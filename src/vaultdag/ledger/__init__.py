"""The record of reviews, and the digests that it holds."""
