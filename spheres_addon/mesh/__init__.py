"""The surface record, and what works on any surface: topology, shells, measures."""
