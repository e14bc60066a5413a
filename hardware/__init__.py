"""Frame sources behind one small interface, and the Pi's install files."""
