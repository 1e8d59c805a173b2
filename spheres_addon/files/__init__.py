"""This package reads files and writes them safely, without Blender."""
