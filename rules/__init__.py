"""The dice and the three games, as pure functions over immutable values."""
