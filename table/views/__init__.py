"""The table's wording, and its views as the page draws them."""
