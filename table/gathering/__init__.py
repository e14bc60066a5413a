"""Dice and throws as the table records them, in a check's pool and in the tray."""
