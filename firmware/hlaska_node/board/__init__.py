"""What joins the drivers to the box's logic, and keeps failing parts from stopping it."""

DATA_FOLDER = "/data"  # the settings and the journal; an upload of code leaves it alone
