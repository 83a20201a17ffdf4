"""The one kind of error that an author sees."""


class PageError(Exception):
    """Something is wrong at a line of a page. A notebook has cells instead, and gives None."""

    def __init__(self, line: int | None, message: str) -> None:
        super().__init__(message)
        self.line = line

    def at(self, page: str) -> str:
        """The message, after the place in the form that editors turn into a link."""
        return f"{page}{'' if self.line is None else f':{self.line}'}: {self}"
