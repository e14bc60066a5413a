"""Makes and stores the profile of one tray and its dice: the set-up, lessons and corrections."""
