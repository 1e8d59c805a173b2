"""A layer's nodes are in the module of the same name, whose `NODES` has a builder for each of its looks."""
