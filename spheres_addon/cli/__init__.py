"""Batch work has a command line, job files and reports."""
