"""HQ: the log, the game folded from it, the link to the boxes, the API and the pages."""
