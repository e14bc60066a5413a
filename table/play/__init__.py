"""The campaign as it stands, and what each command or roll does to it."""
