"""Works out and stores a profile for one tray and its dice."""
