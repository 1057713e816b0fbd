"""One file a rule, one table of them, and the engine that runs, silences, accepts and fixes."""
