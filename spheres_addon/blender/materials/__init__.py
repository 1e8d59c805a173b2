"""The nodes of each look, and the materials that hold them."""
