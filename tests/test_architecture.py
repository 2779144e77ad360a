"""The direction of imports."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "src/contrasta"

# A module may import from its own layer's package and from the layers above it.
LAYERS = [
    {"batches", "causes", "defaults"},
    {"messages"},
    {"errors"},
    {"document"},
    {"annotation", "phases"},
    {"text"},
    {"model"},
    {"structure"},
    {"readers"},
    {"matching"},
    {"storage"},
    {"evidence"},
    {"narratives", "veracity"},
    {"loading"},
    {"checker"},
    {"writers"},
    {"batch", "desk"},
    {"web"},
    {"lab"},
    {"cli", "__init__"},
    {"__main__"},
]
RANK = {name: rank for rank, names in enumerate(LAYERS) for name in names}
# A model of one of the papers' systems is opened by the code that trained it.
EXCEPTIONS = {("loading", "lab")}
LAB_ONLY = {"torch", "transformers", "spacy", "sklearn", "optuna", "onnx", "matplotlib"}


def imports(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{file} has a relative import"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_imports_go_one_way():
    wrong = set()
    for file in PACKAGE.rglob("*.py"):
        home = file.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for top, *rest in imports(file):
            if top == "contrasta":
                allowed = (
                    rest[0] == home or RANK[rest[0]] < RANK[home] or (home, rest[0]) in EXCEPTIONS
                )
            else:
                allowed = top != "pickle" and (home == "lab" or top not in LAB_ONLY)
            if not allowed:
                wrong.add(f"{file.relative_to(PACKAGE)} imports {'.'.join([top, *rest])}")
    assert not wrong


@pytest.mark.parametrize(
    ("package", "modules", "words"),
    [
        ("desk", {"fastapi", "starlette", "uvicorn", "http"}, r"status_code|[( ]4[0-2]\d,|\b503\b"),
        ("web", {"sqlite3", "storage"}, r"\.execute|\b(SELECT|INSERT|UPDATE|DELETE FROM)\b"),
    ],
)
def test_the_desk_serves_no_http_and_the_web_holds_no_sql(package, modules, words):
    files = list((PACKAGE / package).rglob("*.py"))
    assert files
    for file in files:
        assert not modules & {name for names in imports(file) for name in names[:2]}, file
        assert not re.search(words, file.read_text(encoding="utf-8")), file


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import contrasta.cli.main", {"numpy", "contrasta.readers", "sqlite3"}),
        ("import contrasta.batch.progress, contrasta.batch.output", {"tqdm", "filelock"}),
        (
            "import contrasta; contrasta.Checker(quick=True).check('El sol sale hoy.')",
            {"onnxruntime"},
        ),
        (
            "import contrasta; contrasta.Checker().check('El sol sale hoy.')",
            {"trafilatura", "fastapi"},
        ),
    ],
)
def test_only_what_is_needed_is_loaded(code, unwanted):
    script = f"{code}; import sys; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert "contrasta" in loaded.stdout.split()
    assert not (unwanted | LAB_ONLY) & set(loaded.stdout.split())
