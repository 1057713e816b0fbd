"""Where bytes come from: the walk, unsaved text over it, git and the watcher; and the settings."""
