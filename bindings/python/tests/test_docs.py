import doctest
import re

import hairspring
from support import ROOT


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    assert examples
    exec("\n".join(examples), {})


def test_the_packages_example_runs():
    failed, attempted = doctest.testmod(hairspring)
    assert attempted and not failed
