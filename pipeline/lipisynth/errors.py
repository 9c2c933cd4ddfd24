"""The two failures that users see as a message. Anything else is a bug and keeps its traceback."""


class InputError(ValueError):
    """Bad input, found before any work. The message names the cause and the cure. Exit status 2."""


class RunError(RuntimeError):
    """The run failed on the way. Finished shards are kept. Exit status 1."""
