"""Blood & Bile at the table."""
