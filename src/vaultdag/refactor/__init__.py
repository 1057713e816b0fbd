"""Plans for `mv`, `relink`, `rm` and `inputs`, each checked against the index that it would leave."""
