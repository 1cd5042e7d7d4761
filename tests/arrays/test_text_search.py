import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goed_desktop.arrays.text_search import Texts, fold


@pytest.mark.parametrize(
    ("text", "typed", "found"),
    [
        ("Frühstück im Café", "FRUHSTUCK", True),
        ("Fru\u0308hstu\u0308ck", "frühstück", True),
        ("Straße in Łódź", "strasse in lodz", True),
        ("İSTANBUL", "ıstanbul", True),
        ("京都の桜まつり", "桜", True),
        ("ｶﾞﾗｽ", "ガラス", True),
        ("ガラス", "カラス", False),
        ("ไปทะเลกับครอบครัว", "ทะเล", True),
        ("서울에서", "서울", True),
        ("party🎉time", "🎉", True),
        ("DSC01234.JPG", "01234", True),
        ("IMG_12345.JPG", "IMG_1234", False),
        ("Hannah and Annabel", "Anna", False),
        ("Anna's boat", "anna", True),
        ("100% cotton", "%", False),
    ],
)
def test_words_are_found_whole_however_they_are_written(text, typed, found):
    assert Texts(["other", text]).holding(typed).tolist() == ([1] if found else [])


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.text("abÄ12 _\n京", max_size=8), max_size=6), st.text("ab1 京", max_size=4))
def test_typing_finds_what_a_plain_search_would(texts, typed):
    index, folded = Texts(texts), list(map(fold, texts))
    for end in range(len(typed) + 1):
        key = fold(typed[:end])
        before, after = (r"\d" if edge.isdigit() else r"[^\d ]" for edge in (key[:1], key[-1:]))
        whole = re.compile(f"(?<!{before}){key}(?!{after})")
        holding = [row for row, text in enumerate(folded) if key and whole.search(text)]
        equal = [row for row, text in enumerate(folded) if key and text == key]
        assert index.holding(typed[:end]).tolist() == holding
        assert index.equal_to(typed[:end]).tolist() == equal
