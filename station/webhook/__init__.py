"""Posts settled outcomes and rolls, and each change to one, to Discord or any other address."""
