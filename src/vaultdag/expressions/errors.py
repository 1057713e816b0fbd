"""What can go wrong with an expression."""


class ExpressionError(Exception):
    """A fault in an expression. `offset` is the character at which it lies, counted from 0."""

    def __init__(self, message: str, offset: int | None = None) -> None:
        super().__init__(message)
        self.offset = offset

    @property
    def column(self) -> int:
        """Where the fault lies, counted from 1."""
        return (self.offset or 0) + 1


class ParseError(ExpressionError):
    """Text that is not an expression."""


class EvaluationError(ExpressionError):
    """An expression that has no value for one file. It may have one for the next."""


class RunawayError(ExpressionError):
    """An expression that takes too much time or memory. It must not be tried on further files."""
