"""CSV files in and out, and the roles of a file's columns. Only the commands come here."""
