"""Values by direction: pictures and heights."""
