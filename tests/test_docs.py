import doctest
import re
import runpy
from pathlib import Path

import pytest

import pyrandis as ri

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_lead_somewhere(page, command):
    names = {}
    blocks = re.findall(r"```(\w*) ?(\S*)\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    for kind, name, block in blocks:
        if name and Path(name).exists():  # An example wrote it.
            assert Path(name).read_text() == block
        elif name:
            Path(name).write_text(block)
        elif kind == "toml":
            Path("plan.toml").write_text(block)
        elif kind == "console":
            for example in block.split("$ pyrandis ")[1:]:
                line, *shown = example.splitlines()
                outcome = command(line)
                assert outcome.status == 0, line
                timeless = {row for row in shown if not row.startswith("run ")}
                assert timeless <= set(outcome.out.splitlines()), line
        elif kind == "pycon":
            examples = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), 0)
            assert doctest.DocTestRunner().run(examples, clear_globs=False).failed == 0
            names = examples.globs
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), anchor


def test_the_list_of_names_is_current():
    generator = runpy.run_path(str(ROOT / "docs/make_api.py"))
    assert generator["page"]() == generator["PAGE"].read_text("utf-8"), (
        "run python docs/make_api.py"
    )


def test_every_formula_is_placed():
    theory = ROOT.joinpath("docs/theory.md").read_text("utf-8")
    assert [name for name in ri.theory.__all__ if not re.search(f"`{name}[`(]", theory)] == []
