"""Which files of a Delta table hold its live rows.

The folder keeps the files of every earlier version. Its log has one commit for each version, which adds and removes
files, and now and then a checkpoint of all that came before (Delta Transaction Log Protocol, "Action Reconciliation").
"""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pyarrow.parquet as pq

from core.problems import InputError
from core.progress import checkpoint
from core.reading.folder import DELTA_LOG
from core.reading.parquet import Parts

Action = dict[str, Any]

AS_PLAIN_PARQUET = "Write its rows out as plain Parquet or CSV, and open that."
# Delta adds this to the files of some tables. It is no column of the table.
CHANGE_FEED_COLUMN = "_change_type"
_CHECKPOINT = re.compile(r"([0-9]{20})\.checkpoint(?:\.[0-9]{10}\.([0-9]{10}))?\.parquet")
_COMMIT = re.compile(r"([0-9]{20})\.json")
# These change nothing for a reader, or are refused only where the table really uses them.
_KNOWN_FEATURES = {
    "columnMapping",
    "deletionVectors",
    "timestampNtz",
    "typeWidening",
    "typeWidening-preview",
    "v2Checkpoint",
    "vacuumProtocolCheck",
}


def _refusal(cause: str) -> InputError:
    return InputError(f"it is a Delta table {cause}. {AS_PLAIN_PARQUET}")


def _last_checkpoint(log: Path) -> tuple[int, list[Path]]:
    """Its version and its files. One that lacks a part doesn't count."""
    parts: dict[tuple[int, int], list[Path]] = defaultdict(list)
    for file in sorted(log.iterdir()):
        if found := _CHECKPOINT.fullmatch(file.name):
            parts[int(found[1]), int(found[2] or 1)].append(file)
    return max(((version, files) for (version, count), files in parts.items() if len(files) == count), default=(-1, []))


def _steps(log: Path) -> Iterator[list[Action]]:
    version, files = _last_checkpoint(log)
    commits = {int(found[1]): file for file in log.iterdir() if (found := _COMMIT.fullmatch(file.name))}
    later = sorted(number for number in commits if number > version)
    if later != list(range(version + 1, version + 1 + len(later))) or not (files or later):
        raise _refusal("whose log Sugarcube can't follow from its start")
    wanted = ["add.path", "add.partitionValues", "add.deletionVector", "metaData.configuration", "protocol", "sidecar"]
    for file in files:
        with pq.ParquetFile(file) as reader:
            yield reader.read(wanted).to_pylist()
    for number in later:
        checkpoint()
        yield [json.loads(line) for line in commits[number].read_bytes().splitlines() if line.strip()]


def _replay(folder: Path) -> Parts:
    live: dict[str, Action] = {}
    latest: Action = {"protocol": {}, "metaData": {}}
    for actions in _steps(folder / DELTA_LOG):
        if any(action.get("sidecar") for action in actions):
            raise _refusal("with sidecar checkpoints, which Sugarcube can't read")
        # A commit may remove a file and add it again, in either order.
        for removed in filter(None, (action.get("remove") for action in actions)):
            live.pop(unquote(removed["path"]), None)
        live |= {unquote(added["path"]): added for action in actions if (added := action.get("add"))}
        latest |= {kind: action[kind] for action in actions for kind in latest if action.get(kind)}

    if unknown := sorted(set(latest["protocol"].get("readerFeatures") or ()) - _KNOWN_FEATURES):
        raise _refusal(f"that uses the feature {unknown[0]}, which Sugarcube can't read")
    if dict(latest["metaData"].get("configuration") or {}).get("delta.columnMapping.mode", "none") != "none":
        raise _refusal("with column mapping, which Sugarcube can't read")
    if any(added.get("deletionVector") for added in live.values()):
        raise _refusal("with deletion vectors, so Sugarcube can't tell which rows were deleted")
    parts = {}
    for name, added in sorted(live.items()):
        file = folder / name
        is_inside = Path(os.path.normpath(file.absolute())).is_relative_to(os.path.normpath(folder.absolute()))
        if not (is_inside and file.is_file()):
            raise _refusal(f"whose file {name} is not in the folder")
        parts[file] = {str(column): value and str(value) for column, value in dict(added["partitionValues"]).items()}
    return parts


def live_parts(folder: Path) -> Parts:
    try:
        return _replay(folder)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise _refusal(f"whose log is damaged ({error})") from None
