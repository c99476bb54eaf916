"""Failures that are the input's fault, not the program's."""


class UserError(ValueError):
    """The message names the cause and is meant for the user, without a traceback."""
