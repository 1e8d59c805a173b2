"""The sphere types."""
