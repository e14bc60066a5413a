"""Which dice belong to a check: a pool, rerolls, cups."""
