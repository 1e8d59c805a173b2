"""The declared sphere types and the way from their settings to a finished surface."""
