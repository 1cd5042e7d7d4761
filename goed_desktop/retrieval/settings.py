"""The numbers that a user may change in a method."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    round_size: int = 10
