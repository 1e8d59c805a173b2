"""Image files and arrays are read into and out of Blender here."""
