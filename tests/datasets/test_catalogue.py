import re

import pytest
import yaml

from sievelab.datasets.atlas import declarations
from sievelab.datasets.catalogue import load_catalogue, offline
from sievelab.errors import SievelabError
from sievelab.locations import WORKFLOW_ROOT

SHARED = WORKFLOW_ROOT.parent / "shared"
CATALOGUE = load_catalogue()
FILE = {"url": "http://127.0.0.1/a", "sha256": "a" * 64}


def listing(files):
    return yaml.safe_dump({"toy": {"credit": "Nobody", "files": files}})


def test_every_address_is_pinned_to_a_commit():
    assert set(CATALOGUE) == {
        "prostate",
        "prostate_kentridge_arff",
        "arcene",
        "dexter",
        "dorothea",
        "gisette",
        "madelon",
    } | {declared.entry for declared in declarations().values()}
    for entry in CATALOGUE.values():
        assert entry.credit and entry.source and entry.licence
        for file in entry.files.values():
            assert re.fullmatch(r"https://.+/[0-9a-f]{40}/.+", file.url)
            assert file.optional or (file.sha256 and file.bytes)


@pytest.mark.parametrize(("name", "entry"), CATALOGUE.items(), ids=CATALOGUE)
def test_the_real_files_match(name, entry):
    found, skipped = entry.find(name, [WORKFLOW_ROOT / "data/raw", *SHARED.glob("*"), SHARED / "atlas/files"])
    if not (found or skipped):
        pytest.skip(f"the {name} files are in neither data/raw nor ../shared")
    assert skipped == []
    assert found.keys() >= {file for file, remote in entry.files.items() if not remote.optional}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", ""),
        ("toy: [", "line 1"),
        ("toy: {credit: Nobody}", "toy: files"),
        (listing({"sub/a": FILE}), "sub/a"),
        (listing({"a": FILE | {"size": 3}}), "toy.*a: size"),
        (listing({"a": {"url": FILE["url"]}}), "toy.*a.*sha256.*git_blob"),
        (listing({"a": FILE | {"sha256": "abc"}}), "a: sha256"),
        (listing({"a": FILE | {"url": "a.gz"}}), "a: url"),
        (listing({"a": FILE | {"bytes": "3 MB"}}), "a: bytes"),
        (listing({"a": FILE | {"optional": "maybe"}}), "a: optional"),
    ],
)
def test_a_faulty_catalogue_is_refused_by_place(tmp_path, text, message):
    (tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(SievelabError, match=rf"mine\.yaml.*{message}"):
        load_catalogue(tmp_path / "mine.yaml")


@pytest.mark.parametrize(("value", "expected"), [("", False), ("0", False), ("1", True), ("yes", True)])
def test_offline(monkeypatch, value, expected):
    monkeypatch.setenv("SIEVELAB_OFFLINE", value)
    assert offline() is expected
