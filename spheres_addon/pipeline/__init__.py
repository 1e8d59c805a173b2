"""From settings to a list of parts."""
