"""The settings that every type has, in groups. A group is also a panel, and a section of `--help`."""
