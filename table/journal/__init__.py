"""The SQLite journal: every campaign's state, its steps of undo, and its log of facts."""
