"""The exceptions, whose messages are the command line's."""


class Error(ValueError):
    """A command failed, and has written nothing."""


class InputError(Error):
    """An input or output is wrong: the command line's exit code 1."""


class UsageError(Error):
    """The options are wrong, whatever the data: the command line's exit code 2."""
