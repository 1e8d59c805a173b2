"""A sphere has objects and stored settings, which the reconciler keeps in step."""
