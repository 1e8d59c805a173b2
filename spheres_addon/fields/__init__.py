"""Values by direction: images, grids, terrain, and their combinations."""
