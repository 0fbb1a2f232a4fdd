"""What one cell's text is worth: a word, a number or a date."""
