"""Check my dice: throws that people confirm or correct, and what those say of the reading."""
