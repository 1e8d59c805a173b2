"""Every setting, declared once, and the checks on it."""
