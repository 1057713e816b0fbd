"""The command line: a file a command, imported only when it is run."""
