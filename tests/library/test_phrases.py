import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goed_desktop.library.written.phrase import Phrase, highlight, searchable
from goed_desktop.vision.ocr.boxes import Line


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("cafe muller", "CAFÉ MÜLLER"),
        ("Straße", "STRASSE 5"),
        ("invoice", "lnvoice no. 4"),
        ("invoice", "inv0ice"),
        ("foodcourt", "FODCOURT"),
        ("caribbean", "CARIBBIEAN"),
        ("total", "Tota1"),
        ("bridge", "bridqe"),
        ("bridgo", "bridge"),
        ("rechnung", "Rechnungsnummer"),
        ("tire factory", "TIREFACTORY"),
        ("12.50", "EUR12,50"),
        ("1234.50", "$1,234.50"),
        ("1,234.50", "1.234,50 €"),
        ("2024", "12.03.2024"),
        ("555 0142", "(555) 0142"),
        ("48213", "No.48213."),
        ("东京", "欢迎来东京旅游"),
        ("ｺｰﾋｰ", "アイスコ一ヒー"),
        ("游水海鲜市场", "華興游水海鮮市场"),
        ("wifi密码", "WiFi 密码: abc"),
    ],
)
def test_found(typed, read):
    assert Phrase(typed).is_in(searchable([read]))


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("cat", "car"),
        ("art", "party"),
        ("horse", "house"),
        ("bridge", "fridge bride"),
        ("invoice", "lnvoise"),
        ("red car", "car red"),
        ("48213", "48218"),
        ("48213", "148213 482130"),
        ("12345678", "12345679"),
        ("12.50", "112.50 12.501 1250 12:50"),
        ("50", "12.50"),
        ("12", "12.50"),
        ("234", "1,234"),
        ("12 50", "1250"),
        ("AB123456", "AB123457"),
        ("东京大学", "北京大学"),
        ("", "anything"),
        ("?!", "?!"),
        (".*", "anything"),
    ],
)
def test_not_found(typed, read):
    assert not Phrase(typed).is_in(searchable([read]))


def test_the_lines_that_match_are_told():
    lines = ["Total", "---", "42.50", "thank you", "SUBTOTAL 3", "tota1"]
    assert Phrase("total 42.50").lines_in(lines) == [0, 2]
    assert Phrase("total").lines_in(lines) == [0, 5]
    assert Phrase("you").lines_in(lines) == [3]


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.text("ab1. 京", max_size=9), st.lists(st.text("ab1., 京", max_size=14), max_size=4))
def test_the_quick_test_agrees_with_the_lines(typed, lines):
    for photo in lines, [*lines, typed[:3] + "a" + typed[4:], *lines]:
        assert Phrase(typed).is_in(searchable(photo)) == bool(Phrase(typed).lines_in(photo))


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.text(max_size=20))
def test_whatever_was_read_finds_itself(text):
    assert Phrase(text).is_in(searchable(["x", text, "x"])) == bool(searchable([text]))


@pytest.mark.parametrize(
    ("text", "excerpt"),
    [
        ("Your invoice is due", "Your invoice is due"),
        ("Please find attached the latest invoice today", "…latest invoice today"),
    ],
)
def test_an_excerpt_starts_shortly_before_the_words(text, excerpt):
    lines = [Line("Hello", (), b""), Line(text, (), b"")]
    assert highlight(lines, ["invoice"]) == (lines[1:], excerpt)
    assert highlight(lines, ["receipt"]) is None
