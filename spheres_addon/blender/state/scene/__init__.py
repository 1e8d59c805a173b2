"""A sphere meets the rest of the scene here: its camera, its sun, the window and placed objects."""
