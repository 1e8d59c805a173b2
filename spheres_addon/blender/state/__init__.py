"""A sphere's objects and stored settings, and the reconciler that keeps them in step."""
