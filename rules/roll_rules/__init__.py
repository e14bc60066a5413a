"""Rules for any dice game, each written as a short TOML file."""
