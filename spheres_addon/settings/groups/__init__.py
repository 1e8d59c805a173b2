"""Every type has these groups of settings. A group is also a panel, and a section of `--help`."""
