"""Reads real dice with a camera and referees the game."""
