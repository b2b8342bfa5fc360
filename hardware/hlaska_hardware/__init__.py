"""The sources of the box: circuit, carrier board, case and paper templates."""
