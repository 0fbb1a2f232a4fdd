"""From a file or a frame to a Dataset. Nothing here uses torch."""
