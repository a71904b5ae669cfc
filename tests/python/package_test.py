"""The package as it is shipped and documented."""

import ast
import re
from pathlib import Path

import talus
from nanobind.stubgen import StubGen

ROOT = Path(__file__).resolve().parents[2]


def declarations(stub):
    """A stub's syntax, without its imports or layout."""
    statements = ast.parse(stub).body
    return [
        ast.unparse(each)
        for each in statements
        if not isinstance(each, ast.Import | ast.ImportFrom)
    ]


def test_the_stub_is_that_of_the_module():
    """docs/development.md says how to renew it."""
    generator = StubGen(talus._native, include_docstrings=False)
    generator.put(talus._native)
    shipped = Path(talus.__file__).with_name("_native.pyi").read_text()
    assert declarations(shipped) == declarations(generator.get())
    assert Path(talus.__file__).with_name("py.typed").exists()


def test_the_code_in_the_manual_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs/python.md").read_text()
    blocks = re.findall(r"^```python\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    assert blocks
    exec("".join(blocks), {})


def test_the_example_leaves_nobody_in_solid(script):
    assert script((ROOT / "examples/python/crowd.py").read_text()).endswith(" 0 in solid")


def test_only_the_gym_module_needs_gymnasium(script):
    assert script("print('gymnasium' in sys.modules)") == "False"
