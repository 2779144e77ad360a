import json
import subprocess
import sys

import pytest

PEOPLE = ("La alcaldesa Inés Quiñones", "Un vecino anónimo", "El doctor Beltrán", "La Diputación")
DEEDS = ("inauguró el puente", "denunció un ESCÁNDALO increíble", "anunció nuevas ayudas")


@pytest.fixture(scope="session")
def stories():
    """Distinct short articles, more than fit in one chunk of work."""
    return [
        f"{PEOPLE[n % 4]} {DEEDS[n % 3]} el {n % 28 + 1} de marzo en Villalmendro. "
        f"Asistieron {n} personas porque nadie quería perdérselo."
        for n in range(120)
    ]


@pytest.fixture(scope="session")
def rows(stories):
    """Those articles as JSON Lines. Each row is padded, so that a chunk holds only a few."""
    return "".join(json.dumps({"text": t, "notes": "x" * 3000}) + "\n" for t in stories).encode()


@pytest.fixture
def table(tmp_path, rows):
    file = tmp_path / "posts.jsonl"
    file.write_bytes(rows)
    return file


@pytest.fixture
def pages(tmp_path, stories):
    (folder := tmp_path / "pages").mkdir()
    for number, story in enumerate(stories[:48]):
        page = f"<html><body><article><h1>Aviso {number}</h1><p>{story}</p></article></body></html>"
        (folder / f"{number:02}.html").write_text(page, encoding="utf-8")
    return folder


@pytest.fixture
def start():
    """Start `contrasta check` as a process of its own."""
    processes = []

    def run(*arguments, **options):
        command = [sys.executable, "-m", "contrasta", "check", "--lang", "en", *map(str, arguments)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        processes.append(subprocess.Popen(command, **pipes | options))
        return processes[-1]

    yield run
    for process in processes:
        with process:
            process.kill()
