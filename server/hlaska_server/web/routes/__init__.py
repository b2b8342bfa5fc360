"""Every module here exports a `feature`, and `create_app` finds it."""
