"""What is done with a box on USB: loading it, reading it, checking it, and writing cards."""
