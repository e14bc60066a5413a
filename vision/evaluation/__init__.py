"""Measures the reader against labelled photos and videos."""
