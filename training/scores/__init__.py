"""Fits the scores in `vision.network` to what the networks say of pictures with known answers."""
