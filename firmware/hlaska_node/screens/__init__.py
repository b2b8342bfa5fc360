"""The pages that every mode shares, and how a page is drawn."""
