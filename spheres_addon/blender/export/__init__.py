"""Objects into files and pictures."""
