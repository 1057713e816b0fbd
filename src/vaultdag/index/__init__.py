"""Facts, resolved links, backlinks, inputs and readers, kept current by what changed."""
