"""This package converts between surfaces and Blender's meshes."""
