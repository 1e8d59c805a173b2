"""The way from settings to parts: relief, normals and solids."""
