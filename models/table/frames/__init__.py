"""Arrays, tensors, data frames and dicts. Only Python programs come here."""
