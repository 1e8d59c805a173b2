"""Grids of values are read from files, with the true place and area of each cell. Start at `reading`."""
