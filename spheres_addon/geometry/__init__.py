"""Shapes and mesh operations, in NumPy alone."""
