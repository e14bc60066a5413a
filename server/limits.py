"""What the server refuses to take on. Each is far above real use; docs/interfaces.md lists them."""

MEGABYTE = 1024 * 1024

COMMAND_BYTES = 64 * 1024
FRAME_BYTES = 2 * MEGABYTE
CODE_CHARACTERS = 64

STREAMS = 64
UPLOADS = 4
# A browser holds up to six connections.
CONNECTIONS = 400

# A client that neither sends nor receives for this long has gone to sleep or out of range.
STALLED_S = 30

WRONG_GUESSES = 10
GUESS_WINDOW_S = 60.0
