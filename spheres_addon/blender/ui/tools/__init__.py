"""These operators work on a sphere, a mesh or an image that exists already."""
