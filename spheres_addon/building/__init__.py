"""Settings become parts here, with their relief, normals and solids."""
