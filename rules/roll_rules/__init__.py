"""Rules for any d6 game, each written as a short TOML file."""
