"""Any d6 game at the table, by a roll rule."""
