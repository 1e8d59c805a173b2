"""Objects are written to files and rendered as previews here."""
