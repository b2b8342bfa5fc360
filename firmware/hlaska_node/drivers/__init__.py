"""One part per file. Every wait is bounded, and a part that does not answer raises OSError."""
