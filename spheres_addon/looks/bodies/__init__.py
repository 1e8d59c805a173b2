"""These looks are for a sphere's own body."""
