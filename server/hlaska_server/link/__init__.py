"""HQ's end of the link: reports in, bulletins out."""
