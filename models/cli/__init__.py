"""The commands: files in, the public classes in the middle, files and reports out."""
