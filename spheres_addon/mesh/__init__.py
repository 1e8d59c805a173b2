"""This package holds the surface record and what works on any surface: topology, shells and measures."""
