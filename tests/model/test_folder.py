import json

import pytest

from contrasta import Checker
from contrasta.errors import ModelError
from contrasta.model.folder import SHIPPED, Manifest, new_model, read_manifest

MANIFEST = Manifest("contrasta", "es", [])


@pytest.fixture
def model(tmp_path):
    with new_model(tmp_path / "model", MANIFEST) as draft:
        (draft / "weights.json").write_text("{}")
    return tmp_path / "model"


def newer(folder):
    fields = json.loads((folder / "manifest.json").read_text())
    (folder / "manifest.json").write_text(json.dumps(fields | {"format_version": 99}))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (
            lambda folder: (folder / "weights.json").write_text("{ }"),
            "weights.json fails its checksum",
        ),
        (lambda folder: (folder / "weights.json").unlink(), "weights.json is missing"),
        (
            lambda folder: (folder / "manifest.json").write_text("[1"),
            "manifest.json cannot be read",
        ),
        (lambda folder: (folder / "manifest.json").unlink(), "has no manifest.json"),
        (lambda folder: folder.rename(folder.with_name("moved")), "no such folder"),
        (newer, "upgrade Contrasta"),
    ],
)
def test_a_damaged_model_names_the_cause(model, damage, cause):
    damage(model)
    with pytest.raises(ModelError, match=cause):
        Checker(model)


def test_a_failed_training_leaves_the_old_model(model):
    before = read_manifest(model)
    with pytest.raises(ZeroDivisionError), new_model(model, MANIFEST) as draft:
        (draft / "weights.json").write_text(str(1 / 0))
    assert read_manifest(model) == before
    assert list(model.parent.iterdir()) == [model]


def test_a_model_replaces_a_model_but_never_other_files(model):
    with new_model(model, MANIFEST) as draft:
        (draft / "other.json").write_text("[]")
    assert list(read_manifest(model).checksums) == ["other.json"]

    (model / "notes.txt").write_text("mine")
    with pytest.raises(ModelError, match=r"holds notes\.txt"), new_model(model, MANIFEST):
        pass
    assert (model / "notes.txt").read_text() == "mine"


def test_the_shipped_model_is_whole_and_under_40_mb():
    assert sum((SHIPPED / name).stat().st_size for name in read_manifest(SHIPPED).checksums) < 40e6
