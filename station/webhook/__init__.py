"""Posts each settled outcome, and each change to one, to an address that the server was given."""
