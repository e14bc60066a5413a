"""A seeded renderer of dice in trays, with more variety than real ones have."""
