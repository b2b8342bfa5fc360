"""What the set-up pages and `hlaska import` do to a game's set-up."""
