"""Between surfaces and Blender's meshes."""
