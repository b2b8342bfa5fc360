"""The application: the `hlaska` command, and the features that join the other packages."""
