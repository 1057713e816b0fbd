"""One file's bytes to its facts: properties, links, headings, blocks, markers, digests. No I/O."""
