"""A sphere's parts are made fit for a format and an engine, and become a model for a writer."""
