"""These layers lie over the ground, or light it."""
