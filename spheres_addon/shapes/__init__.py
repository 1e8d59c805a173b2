"""One module for each family of spheres."""
