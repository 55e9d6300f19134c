from pathlib import Path

import pytest

from donjon.options import OPTIONS, OptionError, find_option

DOCS = Path(__file__).parents[2] / "docs"


def documented(option):
    default = {"check": str(option.default).lower(), "string": "empty", "button": ""}.get(option.kind, option.default)
    values = {"check": "true, false", "string": "a path", "button": "a button"}.get(option.kind)
    return f"| `{option.name}` | {default} | {values or f'{option.low} to {option.high}'} | {option.meaning} |"


def test_the_docs_table_is_the_table_of_options():
    section = (DOCS / "uci.md").read_text(encoding="utf-8").split("## Options")[1].split("\n## ")[0]
    assert [row for row in section.splitlines() if row.startswith("| `")] == [documented(option) for option in OPTIONS]


@pytest.mark.parametrize("option", OPTIONS, ids=lambda option: option.name)
def test_each_default_is_a_value_that_its_option_takes(option):
    assert option.parse(option.default) == option.default


@pytest.mark.parametrize(
    ("name", "value", "setting"),
    [
        ("hash", " 64 ", 64),
        ("Hash", "16.0", 16),
        ("MoveOverhead", 0, 0),
        ("PONDER", "True", True),
        ("Ponder", False, False),
        ("BookFile", "<empty>", ""),
        ("BookFile", None, ""),
        ("BookFile", '"my book.bin"', "my book.bin"),
        ("BookFile", Path("book.bin"), "book.bin"),
    ],
)
def test_values_are_read_as_guis_and_programs_give_them(name, value, setting):
    assert find_option(name).parse(value) == setting


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("Hash", "1.5"),
        ("Hash", True),
        ("Hash", "inf"),
        ("Threads", 0),
        ("Ponder", ""),
        ("BookFile", 3),
        ("BookFile", "a\0"),
    ],
)
def test_a_wrong_value_is_refused_by_name(name, value):
    with pytest.raises(OptionError, match=name):
        find_option(name).parse(value)
