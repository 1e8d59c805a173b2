"""The command line, job files and reports."""
