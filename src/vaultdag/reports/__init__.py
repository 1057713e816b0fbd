"""Results as text, JSON, SARIF, Markdown and HTML, and what `nightly` has already reported."""
