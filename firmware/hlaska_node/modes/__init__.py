"""What a box does at each kind of site, and at the table."""
