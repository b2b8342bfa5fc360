"""The virtual forest: air, radios, chips and plays."""
