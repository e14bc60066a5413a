"""Liar's Dice at the table."""
