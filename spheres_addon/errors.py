"""The one error that bad input raises."""


class SphereError(ValueError):
    """Input that is refused. The message is one line that names the cause."""
