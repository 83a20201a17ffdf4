"""A fenced block of the form `{name} argument`, then `:option: value` lines, then a body."""

import re
from dataclasses import dataclass

from lessonlib.pages.errors import PageError


@dataclass(frozen=True)
class Directive:
    """The parts of a directive, and the lines at which it and its body start."""

    name: str
    argument: str
    options: dict[str, str]
    body: str
    line: int
    body_line: int

    @classmethod
    def parse(cls, name: str, argument: str, content: str, line: int) -> "Directive":
        """Split the options off the front of a block's content."""
        options, body_line = {}, line + 1
        while option := re.match(r":([\w-]+):(.*)\n", content):
            options[option[1]], content = option[2].strip(), content[option.end() :]
            body_line += 1
        return cls(name, argument.strip(), options, content, line, body_line)

    def allow(self, *names: str) -> None:
        """Refuse any option but these."""
        for name in self.options.keys() - set(names):
            raise PageError(self.line, f"{{{self.name}}} has no option :{name}:")

    def option(self, name: str) -> str:
        """The value of an option that must be given."""
        if not self.options.get(name):
            raise PageError(self.line, f"{{{self.name}}} needs the option :{name}:")
        return self.options[name]
