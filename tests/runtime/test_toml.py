import pytest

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
        ("```toml\na = 1\n```\n", "line 1, column 1 is a backtick"),
        ("a = 1\nb\xa0= 2", "line 2, column 2 is a no-break space (U+00A0)"),
        ("\xa0\xa0a = 1", "line 1, column 1 is a no-break space"),
        ("a = 1\u200b\n", "zero width space"),
        ("a \uff1d 1", "fullwidth equals sign"),
        ("a = \u201csecret\u201d", "line 1, column 5 is a left double quotation mark"),
        ('a = "C:\\Users\\secret"', "single quotes"),
        ("a = secret # it\u2019s\xa0mine", "need quotes"),
        ("a = 秘密", "need quotes"),
        ("a = 5s", "need quotes"),
        ("a = " + "[" * 2000 + "]" * 2000, "nested too deeply"),
        ("a = " + "{a=" * 2000 + "1" + "}" * 2000, "nested too deeply"),
        ("a." * 20_000 + "a = 1", "nested too deeply"),
        ('"\\"".' * 20_000 + "a = 1", "nested too deeply"),
        ("b = {" + "a." * 400_000 + "a = 1}", "nested too deeply"),
        ("a = " + "9" * 5_000, "endless number"),
        ("#" * 1_000_001, "too large"),
        (f"[{'a' * 40_000}]\n" * 2, "at line 2"),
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
