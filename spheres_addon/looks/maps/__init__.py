"""These modules paint a look into maps, for bakes and exports."""
