"""The game in progress and its journal."""
