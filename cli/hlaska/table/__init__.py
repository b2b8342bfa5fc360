"""`hlaska table`: a virtual box in table mode, and its page."""
