"""Each sphere type declares its own settings and its shape."""
