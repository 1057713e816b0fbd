"""The folder: settings, walk, cache, link resolution, building the `Dag`, git."""
