"""Teaching one die from throws or photos of its faces."""
