"""This package holds coordinates, map projections, UV layouts, the seam and pole fixes, and tangents."""
