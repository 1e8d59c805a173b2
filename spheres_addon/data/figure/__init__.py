"""A figure is what explains the data: its labels, its title and its legends."""
