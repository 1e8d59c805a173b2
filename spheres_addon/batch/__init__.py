"""The command line, job files and exporters."""
