"""Saved analyses of data on other drives and servers. No test reaches a server: the paths are only text."""

import json
import ntpath
import os
import sys
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import pytest

from core.analysis import locations
from core.analysis.analysis import Analysis
from core.analysis.command import saved_command
from core.analysis.locations import UnknownServers, located_path, server_of, written_path
from core.analysis.saved import read_saved, saved_bytes
from tests.helpers import SUGAR_CUBES, evaluate, refusal

# Elsewhere a path that starts with two slashes is a local one, so its first folder can play the server.
with_a_mock_server = pytest.mark.skipif(sys.platform == "win32", reason="would look for a real server")


@pytest.fixture
def windows(monkeypatch):
    """Windows' rules for paths, with Z: mapped to a share."""

    def realpath(path):
        return str(path).replace("Z:", r"\\files\risk")

    rules = SimpleNamespace(**vars(ntpath) | {"realpath": realpath})
    monkeypatch.setattr(locations, "os", SimpleNamespace(path=rules))


@pytest.mark.parametrize(
    ("data", "folder", "written", "located"),
    [
        (r"D:\data\a.csv", r"C:\work", "D:/data/a.csv", r"D:\data\a.csv"),
        (r"Z:\data\a.csv", r"C:\work", "Z:/data/a.csv", r"Z:\data\a.csv"),
        (r"Z:\data\a.csv", r"\\files\risk\work", "../data/a.csv", r"\\files\risk\data\a.csv"),
        (r"\\files\risk\a.csv", r"C:\work", "//files/risk/a.csv", r"\\files\risk\a.csv"),
        (r"\\files\other\a.csv", r"\\files\risk\work", "//files/other/a.csv", r"\\files\other\a.csv"),
        (r"\\?\UNC\files\risk\a.csv", r"C:\work", "//files/risk/a.csv", r"\\files\risk\a.csv"),
        (r"\\?\C:\work\a.csv", r"C:\work", "a.csv", r"C:\work\a.csv"),
    ],
)
def test_a_path_on_windows_comes_back(windows, data, folder, written, located):
    assert written_path(PureWindowsPath(data), PureWindowsPath(folder)) == written
    assert located_path(written, PureWindowsPath(folder)) == located


@pytest.mark.parametrize("text", ["//Other/a/b.csv", r"\\other\a\b.csv", r"/\other\a\b.csv", r"\/other/a/../../b.csv"])
def test_a_server_is_seen_however_it_is_spelled(windows, text):
    assert server_of(located_path(text, PureWindowsPath(r"C:\work"))) == "other"


@pytest.mark.parametrize(
    "text", [r"\\?\UNC\other\a\b", "//./UNC/other/a/b", r"\\?\GLOBALROOT\a", r"\\?\C:\a", "a\0", 1]
)
def test_a_device_is_no_file(windows, text):
    with pytest.raises(ValueError, match="path of a file"):
        located_path(text, PureWindowsPath(r"C:\work"))


def naming(path, **files):
    document = json.loads(saved_bytes(Analysis(SUGAR_CUBES), [None], path))
    document["analysis"] |= files
    path.write_text(json.dumps(document))
    return path


@pytest.mark.parametrize("field", ["file", "outcomes", "reference", "earlier_outcomes", "earlier_reference"])
def test_nothing_on_an_unknown_server_is_looked_at(tmp_path, monkeypatch, field):
    def stat(path, *rest, real=os.stat, **options):
        assert "stranger" not in str(path)
        return real(path, *rest, **options)

    saved = naming(tmp_path / "a.sugarcube", **{field: "//stranger/share/a.csv"})
    monkeypatch.setattr(os, "stat", stat)
    with pytest.raises(UnknownServers):
        read_saved(saved, {"files"})
    assert "--allow-server stranger" in refusal(saved)
    assert getattr(read_saved(saved, {"stranger"}).analysis, field) == Path("//stranger/share/a.csv")


@with_a_mock_server
def test_an_allowed_server_gives_the_same_figures(tmp_path):
    saved = tmp_path / "a.sugarcube"
    expected = evaluate(SUGAR_CUBES, "--cutoff", "0.3", "--save", saved)
    document = json.loads(saved.read_bytes())
    document["analysis"]["file"] = f"/{SUGAR_CUBES}"
    saved.write_text(json.dumps(document))
    assert "over the network" in refusal(saved)
    assert evaluate(saved, "--allow-server", SUGAR_CUBES.parts[1].upper()) == expected
    assert evaluate(f"/{SUGAR_CUBES}", "--analysis", saved) == expected


def test_a_copied_command_allows_the_servers_in_use_and_a_report_names_none():
    command = saved_command(Analysis(Path("//one/a/b.csv"), outcomes=Path("//two/a/c.csv")), Path("a.sugarcube"))
    assert command.words()[-2:] == ["--allow-server", "two"]
    assert command.words(names_only=True) == ["sugarcube", "evaluate", "b.csv", "--analysis", "a.sugarcube"]
