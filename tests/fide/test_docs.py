import doctest
import re
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "fide.md"


def test_the_examples_run():
    blocks = re.findall(r"```pycon\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, PAGE.name, None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted > 30
    assert failed == 0
