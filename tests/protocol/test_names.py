import unicodedata

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from minepot.protocol.codes import Refusal
from minepot.protocol.names import clean_nickname, cut_name, name_key, printable

SPELLED_WITH_INVISIBLES = {
    "Persian": "نیک\u200cنام",
    "Sinhala": "ශ්\u200dරී",
    "Bengali": "র\u200d্যাব",
    "Malayalam": "രാമന്\u200d",
    "Mongolian": "ᠨᠠᠷ\u180eᠠ",
    "Japanese": "葛\U000e0100城",
    "family": "👩🏽\u200d👩\u200d👧",
    "rainbow flag": "🏳\ufe0f\u200d🌈",
    "keycap": "7\ufe0f\u20e3",
    "Wales": "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f",
}
PIECES = [*"".join(SPELLED_WITH_INVISIBLES.values()), *"Ae \u0301\u3164\u2800\u202e\x1b🇳🇿\u0dd9"]
typed_names = st.text() | st.text(PIECES, max_size=30)


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("  Ann \u3000 Lee ", "Ann Lee"),
        ("A\x1b[31m\u202en\u200bn\n", "A[31mnn"),
        ("e\u200d\u0301" * 20, "é" * 16),
        ("123456789012345 7", "123456789012345"),
        ("\u200b" * 500 + "小明💣", "小明💣"),
        ("\u200dHo\u200cst\u3164\ufe0f\u2800\U000e0067", "Host"),
        ("\u2800\ufe0fAnn", "Ann"),
        ("نیک\u200c\u200c", "نیک"),
        ("❤\ufe0f\ufe0f\u200d", "❤\ufe0f"),
        ("x" + "\u0301" * 5000, "x" + "\u0301" * 15),
    ],
    ids=lambda text: ascii(text[:12]),
)
def test_nicknames(typed, shown):
    assert clean_nickname(typed) == shown


@pytest.mark.parametrize(
    "typed", ["", "\uffa0", "\u115f\u1160", "\u2800 \u2800\ufe0f", "\u3164\ufe00", "\u034f"]
)
def test_a_name_with_nothing_visible_is_refused(typed):
    with pytest.raises(Refusal, match="visible"):
        clean_nickname(typed)


@pytest.mark.parametrize("name", SPELLED_WITH_INVISIBLES.values(), ids=SPELLED_WITH_INVISIBLES)
def test_joiners_and_selectors_that_belong_to_a_character_stay(name):
    assert clean_nickname(name) == name
    assert printable(f"\x1b{name}\u202e\n") == name


@pytest.mark.parametrize(
    "character", ["🇳🇿", "👩🏽\u200d👩\u200d👧", "ශ්\u200dරී", "क्षि", "ಕ್ಷ", "ก้", "7\ufe0f\u20e3"]
)
def test_the_cut_falls_between_whole_characters(character):
    fitting = "x" * (16 - len(character))
    assert clean_nickname(fitting + character + "y") == fitting + character
    assert clean_nickname(fitting + "x" + character) == fitting + "x"


def test_a_cut_leaves_no_space_or_joiner_at_the_end():
    assert cut_name("Ann Lee", 4) == "Ann"
    assert cut_name("نیک\u200cنام", 4) == "نیک"


@pytest.mark.parametrize(
    ("one", "other"),
    [("Host", "hOST\u3164"), ("❤", "❤\ufe0f"), ("نیکنام", "نیک\u200cنام"), ("É b", "e\u0301 \u3164 B")],
)
def test_what_cannot_be_seen_makes_no_name_different(one, other):
    assert name_key(one) == name_key(other)


@pytest.mark.parametrize(("one", "other"), [("Rene", "René"), ("Ann Lee", "AnnLee"), ("👍", "👍🏽")])
def test_what_can_be_seen_does(one, other):
    assert name_key(one) != name_key(other)


@given(typed_names)
def test_a_nickname_is_refused_or_short_visible_and_stable(typed):
    try:
        name = clean_nickname(typed)
    except Refusal:
        assert regex.fullmatch(r"[\s\p{Cc}\p{Cf}\p{DI}\u2800\U0001d159]*", typed)
    else:
        assert 1 <= len(name) <= 16
        assert name_key(name)
        assert clean_nickname(name) == name
        assert printable(name) == name
        assert unicodedata.is_normalized("NFC", name)


@given(typed_names)
def test_printable_leaves_nothing_that_steers_a_terminal(text):
    assert not regex.search(r"[\p{Cc}\p{Cs}\p{Bidi_Control}]", printable(text))
