"""These are the operators, panels and menus."""
