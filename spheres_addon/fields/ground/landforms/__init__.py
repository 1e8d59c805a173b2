"""Landforms carry a relief on below its finest detail, with features that differ from scale to scale."""
