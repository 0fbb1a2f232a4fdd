"""From raw cells to typed columns and ranks. Nothing here knows of torch or of files."""
