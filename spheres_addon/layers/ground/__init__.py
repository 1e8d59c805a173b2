"""These layers make the relief. Sources add up, and the others work on what lies before them."""
