"""A sphere is put together here: its type, its stack of layers, their short names and the presets."""
