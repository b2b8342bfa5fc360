"""What staff need while the game runs: the to-do list, the checklist and the histories."""
