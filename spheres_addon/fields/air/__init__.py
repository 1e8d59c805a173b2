"""The light in a planet's air is worked out here, as tables that its materials read."""
