"""Each look is one kind of material: what it depends on, and how it is painted as plain images."""
