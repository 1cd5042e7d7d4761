"""The numbers that a user may change in a method, and the table that describes them."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from numbers import Real
from typing import Any

from goed_desktop.base.errors import UserError

Value = int | float | str


@dataclass(frozen=True)
class Setting:
    """One setting, described well enough to build a form or a help text from."""

    name: str
    title: str
    explanation: str
    default: Value
    minimum: float = 0
    maximum: float = 0
    choices: tuple[str, ...] = ()

    @property
    def kind(self) -> type[Value]:
        return type(self.default)

    @property
    def allowed(self) -> str:
        """The valid values, in words."""
        if self.choices:
            return "one of " + ", ".join(self.choices)
        number = "a whole number" if self.kind is int else "a number"
        return f"{number} from {self.minimum:g} to {self.maximum:g}"

    def checked(self, value: object) -> Value:
        """The value as this setting's kind."""
        if self.choices:
            if isinstance(value, str) and value in self.choices:
                return value
        elif isinstance(value, Real) and not isinstance(value, bool):
            number: Any = value
            if self.minimum <= number <= self.maximum and self.kind(number) == number:
                return self.kind(number)
        raise self._refusal(value)

    def parsed(self, text: str) -> Value:
        """The value that a user typed."""
        try:
            return self.checked(text.strip().lower() if self.choices else float(text))
        except ValueError:
            raise self._refusal(text) from None

    def _refusal(self, value: object) -> UserError:
        return UserError(f"The setting {self.name} must be {self.allowed}, not {value!r}.")


@dataclass(frozen=True)
class Settings:
    """A valid value for every setting. Each method reads only some; `SETTINGS` explains them."""

    round_size: int = 10
    regions: str = "usual"
    pool_size: int = 50
    neighbours: int = 4
    gamma: float = 0.1
    sparsity: float = 100.0
    kernel: str = "gaussian"
    width: float = 1.0
    degree: int = 2
    ridge: float = 0.001
    cost: float = 100.0
    linear_cost: float = 1.0
    yes_share: float = 0.1
    shrinkage: float = 0.1
    near_noes: int = 30
    no_weight: float = 1.0

    def __post_init__(self) -> None:
        for field in fields(self):
            value = SETTINGS[field.name].checked(getattr(self, field.name))
            object.__setattr__(self, field.name, value)

    @classmethod
    def of(cls, given: Mapping[str, object]) -> "Settings":
        """Settings from values or from text. The papers' `lambda` and `C` are understood too."""
        values: dict[str, Any] = {}
        for spelling, value in given.items():
            name = spelling.strip().lower().replace("-", "_")
            name = _SYMBOLS.get(name, name)
            if name not in SETTINGS:
                raise UserError(f"Unknown setting {spelling!r}. Choose from {', '.join(SETTINGS)}.")
            values[name] = SETTINGS[name].parsed(value) if isinstance(value, str) else value
        return cls(**values)

    def changed(self) -> dict[str, Value]:
        """The values that differ from their defaults; `Settings.of` reads them back."""
        return {name: v for name, v in vars(self).items() if v != SETTINGS[name].default}


def _setting(name: str, title: str, explanation: str, *span: Any, **more: Any) -> Setting:
    return Setting(name, title, explanation, getattr(Settings, name), *span, **more)


_SYMBOLS = {"lambda": "sparsity", "λ": "sparsity", "γ": "gamma", "c": "cost"}

SETTINGS: dict[str, Setting] = {
    setting.name: setting
    for setting in (
        _setting(
            "round_size", "Questions at a time", "How many photos each round asks about.", 1, 200
        ),
        _setting(
            "regions",
            "Look inside photos",
            "Finds small things too. Usually only Automatic does.",
            choices=("usual", "on", "off"),
        ),
        _setting("pool_size", "Pool size", "How many top photos questions come from.", 10, 2000),
        _setting("neighbours", "Neighbours", "Links from each photo in the graph.", 1, 100),
        _setting(
            "gamma", "Graph weight (γ)", "How far the graph deforms the kernel; 0 is TED.", 0, 100
        ),
        _setting("sparsity", "Sparsity (λ)", "Higher keeps fewer photos in the design.", 0.1, 1e5),
        _setting(
            "kernel", "Kernel", "How likeness is measured.", choices=("gaussian", "polynomial")
        ),
        _setting("width", "Kernel width", "Scales the Gaussian kernel's reach.", 0.01, 100),
        _setting("degree", "Degree", "The polynomial kernel's power.", 1, 8),
        _setting("ridge", "Ridge", "Higher trusts each single mark less.", 1e-5, 1000),
        _setting("cost", "Cost (C)", "Higher makes the SVM obey every mark.", 1e-3, 1e5),
        _setting(
            "linear_cost", "Cost (C)", "Higher makes the linear SVM obey every mark.", 1e-3, 1000
        ),
        _setting("yes_share", "Expected share (p)", "The share of photos that match.", 0.001, 0.9),
        _setting("shrinkage", "Shrinkage", "Higher trusts the marks' spread less.", 0.001, 1),
        _setting("near_noes", "Near noes", "How many noes each yes is set against.", 1, 100),
        _setting("no_weight", "Weight of no", "How far a no pushes the search away.", 0, 10),
    )
}
