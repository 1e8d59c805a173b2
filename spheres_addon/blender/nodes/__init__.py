"""Node trees, and the pieces that several materials share."""
