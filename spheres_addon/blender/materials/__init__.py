"""Looks become materials here, with their images."""
