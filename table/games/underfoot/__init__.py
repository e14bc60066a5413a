"""Underfoot at the table."""
