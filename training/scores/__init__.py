"""Fits the scores in `vision.scores` to what the networks say of pictures with known answers."""
