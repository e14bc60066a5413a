"""What a throw means. `interpreter.interpret` decides it, and nothing else does."""
