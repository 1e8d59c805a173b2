"""Every setting is declared here once, with the checks on it."""
