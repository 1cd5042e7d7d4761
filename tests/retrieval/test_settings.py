import numpy as np
import pytest

from goed_desktop.base.errors import UserError
from goed_desktop.retrieval.settings import SETTINGS, Settings


def test_the_table_describes_every_field():
    assert {name: setting.default for name, setting in SETTINGS.items()} == vars(Settings())


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("gamma", float("nan")),
        ("gamma", "inf"),
        ("gamma", -1),
        ("gamma", "0,5"),
        ("cost", None),
        ("cost", 10**400),
        ("neighbours", 2.5),
        ("neighbours", True),
        ("pool_size", ""),
        ("kernel", "cubic"),
        ("kernel", 3),
    ],
)
def test_a_bad_value_is_refused_by_name(name, value):
    with pytest.raises(UserError, match=f"setting {name} must be"):
        Settings.of({name: value})


def test_an_unknown_name_is_refused_with_the_choices():
    with pytest.raises(UserError, match=r"'gama'.*gamma"):
        Settings.of({"gama": 1})


def test_text_and_the_papers_symbols_are_understood():
    typed = Settings.of({"lambda": " 1e1 ", "C": "5", "Pool-Size": "50", "kernel": "Polynomial"})
    assert typed == Settings(sparsity=10, cost=5, pool_size=50, kernel="polynomial")


def test_changed_values_are_plain_and_read_back():
    chosen = Settings(neighbours=np.int64(7), gamma=1)
    assert repr(chosen.changed()) == "{'neighbours': 7, 'gamma': 1.0}"
    assert Settings.of(chosen.changed()) == chosen
