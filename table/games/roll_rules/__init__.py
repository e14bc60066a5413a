"""Any dice game at the table, by a roll rule."""
