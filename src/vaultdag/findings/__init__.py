"""What a rule is given, what it reports, and how a finding is accepted or silenced."""
