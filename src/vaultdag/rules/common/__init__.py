"""What several rules have in common. Nothing here is a rule."""
