"""These are the shader nodes of the body's looks."""
