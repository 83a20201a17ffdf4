"""A widget: panels and readouts over a grid of control settings, all computed in advance."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lessonlib.figures.panel import Over, Panel
from lessonlib.figures.wording import in_words


@dataclass(frozen=True)
class Control:
    """A slider, or a menu, over a list of values. `form` says how each is shown, as "{:.1f} m"."""

    name: str
    label: str
    values: Any
    start: Any
    form: str = "{}"
    menu: bool = False

    @property
    def options(self) -> list[str]:
        """Each value as the reader sees it."""
        return [in_words(value, self.form) for value in self.values]

    def index(self, value: Any) -> int:
        """The position of a value, which must be on the grid."""
        if in_words(value, self.form) not in self.options:
            raise ValueError(f"{value!r} is not a value of the control {self.name!r}")
        return self.options.index(in_words(value, self.form))


@dataclass(frozen=True)
class Readout:
    """A value, shown as text, for each setting of the `controls` that it depends on."""

    label: str
    controls: str
    values: Any
    form: str = "{}"

    def texts(self) -> Over:
        """Every value as the reader sees it."""
        words = np.frompyfunc(lambda value: in_words(value, self.form), 1, 1)
        return Over(self.controls, words(np.asarray(self.values, object)))


@dataclass(frozen=True)
class Widget:
    """Controls, and what follows them. `presets` maps a button's text to the values it sets."""

    controls: Sequence[Control]
    panels: Sequence[Panel]
    readouts: Sequence[Readout]
    presets: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)


def reading_control(readings: ArrayLike) -> Control:
    """The slider for the sensor's reading, which part one uses throughout."""
    return Control("reading", "Reading", 100 * np.asarray(readings), 0, "{:+z.0f} cm")
