"""These fields make and change the heights of the ground, and simulate its water and climate."""
