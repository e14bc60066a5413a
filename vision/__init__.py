"""Images become dice, and timed images become rolls."""
