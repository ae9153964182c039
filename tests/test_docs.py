import re
import shlex
import sys

import pytest

from scripts import reference
from tests.support import DATA
from threadkeep.cli import main

ROOT = DATA.parent
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
# Their `python` and `sh` examples need nothing but the samples.
SELF_CONTAINED = ("README", "docs/quickstart", "docs/personalization", "docs/security", "docs/integrations")


def test_the_reference_is_what_the_code_says():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.page(), "Run scripts/reference.py."


@pytest.mark.parametrize("name", SELF_CONTAINED)
def test_the_examples_run(name, sqlite_file, monkeypatch, capsys):
    monkeypatch.setenv("THREADKEEP_DB", sqlite_file)
    monkeypatch.chdir(ROOT)
    names = {}
    for language, code in re.findall(r"(?ms)^```(python|sh)\n(.*?)^```", (ROOT / f"{name}.md").read_text("utf-8")):
        if language == "python":
            exec(code, names)
        for line in re.findall(r"(?m)^threadkeep .*", code):
            monkeypatch.setattr(sys, "argv", shlex.split(line, comments=True))
            with pytest.raises(SystemExit, match=r"^0$"):
                main()
    printed = capsys.readouterr().out
    assert printed
    assert "Nothing found" not in printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_named_tests_exist(page):
    text = page.read_text("utf-8")
    targets = [page.parent / target for target in re.findall(r"\]\(([^)#:]+)[)#]", text)]
    assert [target for target in targets if not target.exists()] == []
    defined = "".join(path.read_text("utf-8") for path in (ROOT / "tests").rglob("test_*.py"))
    assert [name for name in re.findall(r"`(test_\w+)`", text) if f"def {name}(" not in defined] == []
