"""The exception for bad input."""


class ShogiError(ValueError, RuntimeError):
    """An illegal move, an impossible position, or a file that cannot be understood.

    It is also a RuntimeError, as that is what programs for cshogi catch.
    """

    __module__ = "hisshi"
