"""Ways to look back over the journal. Play depends on none of them."""
