"""These Geometry Nodes groups make spheres, and help with their coordinates."""
