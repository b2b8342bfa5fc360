"""`hlaska bench live`: how fast the running system is, measured from outside its process."""
