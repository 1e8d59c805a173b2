"""Node trees are written here, with the pieces that several materials share."""
