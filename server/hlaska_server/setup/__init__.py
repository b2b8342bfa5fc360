"""The set-up: what organisers decide, and how forms and imported files change it."""
