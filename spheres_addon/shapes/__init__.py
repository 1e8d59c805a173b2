"""This package has one module for each family of spheres."""
