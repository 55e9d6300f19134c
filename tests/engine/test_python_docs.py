import doctest
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("name", ["python.md", "files.md"])
def test_the_examples_run_as_shown(name):
    text = (DOCS / name).read_text(encoding="utf-8").replace("```", "")
    examples = doctest.DocTestParser().get_doctest(text, {}, name, str(DOCS / name), 0)
    results = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert results.attempted == text.count("\n>>> ") > 0
    assert results.failed == 0
