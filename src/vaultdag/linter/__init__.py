"""The engine that runs the rules, stores their findings and applies their fixes."""
