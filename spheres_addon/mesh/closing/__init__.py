"""These modules close a surface into a solid: with a second wall, or with flat faces."""
