"""These are the nodes of air that scatters light."""
