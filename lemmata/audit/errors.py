"""The one error that an audit raises on purpose."""


class InputError(ValueError):
    """The data cannot be read as it stands. The message names the cause and the way out."""
