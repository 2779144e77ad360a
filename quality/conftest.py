"""The quality gate: score floors on public corpora, which are not part of this repository."""

import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("CONTRASTA_DATA", "../shared/data")).resolve()
    if not folder.is_dir():
        pytest.fail(f"{folder} does not exist: set CONTRASTA_DATA to the folder of corpora")
    return folder
