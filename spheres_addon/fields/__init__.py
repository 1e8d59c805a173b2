"""A field gives values by direction: from an image, a grid, a seed, or other fields."""
