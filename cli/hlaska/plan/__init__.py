"""`hlaska plan`: which sites will reach HQ by radio."""
