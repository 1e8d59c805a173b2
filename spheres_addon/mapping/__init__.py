"""UV layouts, the seam and pole fixes, and tangents, in NumPy alone."""
