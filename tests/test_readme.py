import re
import shlex

import pytest
from support import EXAMPLES, ROOT, pipe, run

README = (ROOT / "README.md").read_text()


def test_the_output_shown_is_real():
    shown = re.search(r"```\n(!!!OTL.*?)```", README, re.S)[1]
    written = pipe((EXAMPLES / "songs" / "ferry.krn").read_text(), "rhyme", "cadence")
    assert all(part in written for part in shown.split("...\n"))


@pytest.mark.parametrize("example", re.findall(r"\| `([^`]+ [^`]+)` \|\n", README))
def test_the_examples_run(example):
    command, *words = shlex.split(example)
    arguments = [each for word in words for each in sorted(EXAMPLES.glob(word)) or [word]]
    done = run(command, *arguments)
    assert done.status == 0
    assert done.out


def test_ci_runs_the_test_command():
    assert re.search(r".*\.venv/bin/pytest", README)[0] in (ROOT / ".ci" / "run").read_text()


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("man/*.md"))], ids=lambda path: path.name
)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
