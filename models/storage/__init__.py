"""Model files, their older formats, and safe writing."""
