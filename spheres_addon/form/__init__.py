"""A form is a sphere without its layers: its shape, its finish and its material."""
