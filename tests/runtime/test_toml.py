import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from minepot.runtime.toml import TomlError, read_toml


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    file = tmp_path_factory.mktemp("toml") / "any.toml"

    def read(text):
        file.write_bytes(text.encode())
        return read_toml(file)

    return read


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("```toml\na = 1\n```\n", "line 1 is a Markdown fence"),
        ("a = 1\r\n```", "line 2 is a Markdown fence"),
        ("a = 1\nb\xa0= 2", "line 2, column 2 is a no-break space (U+00A0)"),
        ("\xa0\xa0a = 1", "line 1, column 1 is a no-break space"),
        ("a = 1\u200b\n", "zero width space"),
        ("a \uff1d 1", "fullwidth equals sign"),
        ("a = \u201csecret\u201d", "line 1 has curly quotes"),
        ('a = "secret\u201d\nb = 1', "line 1 has curly quotes"),
        ("a = ['x', \u2018secret\u2019]", "line 1 has curly quotes"),
        ('a = "C:\\Users\\secret"', "single quotes"),
        ("a = secret # it\u2019s\xa0mine", "need quotes"),
        ("a = 秘密", "need quotes"),
        ("a = 5s", "need quotes"),
        ("a = " + "[" * 600 + "]" * 600, "nested too deeply"),
        ("a = " + "[" * 200 + "]" * 200, "nested too deeply"),
        ("a = " + "{a=" * 600 + "1" + "}" * 600, "nested too deeply"),
        ("a." * 20_000 + "a = 1", "nested too deeply"),
        ('"\\"".' * 20_000 + "a = 1", "nested too deeply"),
        ("b = {" + "a." * 400_000 + "a = 1}", "nested too deeply"),
        ("a" * 40_000 + " = 1", "a key has over 4,096 characters"),
        (f"[{'a' * 40_000}]\n" * 2, "twice (at line 2"),
        ('[a]\nb = ["\\u0000"]', "a.b holds a NUL"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_mistake_gets_its_cause_in_a_short_message(read, text, cause):
    with pytest.raises(TomlError) as caught:
        read(text)
    message = str(caught.value)
    assert cause in message
    assert len(message) < 250
    assert "secret" not in message


def test_such_characters_are_fine_in_text_and_comments(read):
    assert read('\ufeffa = "\u201c\xa0```" # \u2019\r\n') == {"a": "\u201c\xa0```"}


PIECES = [*"a1=.,[]{}\"'\\# \t\n\xa0\u201c\u2028\x85\x7f\ue000", "```", '"""', "a = ", "1979-05-27", "\\u"]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_is_read_as_tomllib_reads_it_or_refused(read, text):
    try:
        expected = tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        with pytest.raises(TomlError):
            read(text)
    else:
        assert read(text) == expected
