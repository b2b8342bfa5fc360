"""Table games away from a real box: the virtual box, its page, and the verbs of plays."""
