"""Data from files becomes values on faces, markers, lines and legends."""
