"""Values on faces, markers, lines and legends."""
