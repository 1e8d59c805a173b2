"""These layers show data. Later ones lie on top."""
