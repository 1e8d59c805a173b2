"""Each writer turns a model into one format's bytes, straight from its arrays and without Blender."""
