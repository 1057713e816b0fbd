"""The stamp and the hashes of neuro, the tool that vaultdag replaces, reproduced exactly."""
