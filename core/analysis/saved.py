"""The saved analysis: a small JSON file with the whole `Analysis`, and with checksums that recognise its data."""

import json
import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, is_dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from core.analysis.analysis import EXTRA_TOPICS, Analysis, Topic
from core.analysis.carrying import carried
from core.analysis.first_rules import check_cutoff
from core.analysis.locations import UnknownServers, located_path, servers_of, written_path
from core.analysis.version_1 import Version1
from core.evaluation.cutoff_text import MOST_PLACES
from core.evaluation.places import CAPACITY_PERIODS
from core.problems import InputError
from core.reading.files import checksum
from core.reading.table import Fingerprint
from core.wording import quoted

FORMAT = "sugarcube analysis"
# Versions 3 and 4 only add fields with defaults, so those from 2 on are read in the same way.
FORMAT_VERSION = 4
SUFFIX = ".sugarcube"
LARGEST_BYTES = 16 << 20

Document = TypeVar("Document")


def quick_mark(fingerprint: Fingerprint | None) -> str | None:
    """Stands in for a checksum where reading the whole file again would take too long."""
    return f"{fingerprint.size}@{fingerprint.modified}" if fingerprint else None


@dataclass(frozen=True)
class Saved:
    """`checksums` follows `analysis.inputs`. One is None if its file had already changed when this was saved."""

    analysis: Analysis
    checksums: tuple[str | None, ...]

    def recognises(self, place: int, path: Path) -> bool:
        """Whether this file is the input that the analysis was saved with, unchanged."""
        mark = self.checksums[place] if place < len(self.checksums) else None
        try:
            return mark is not None and mark == (quick_mark(Fingerprint.of(path)) if "@" in mark else checksum(path))
        except OSError:
            return False

    def for_data(self, file: Path | None = None) -> Analysis:
        """The analysis as it was if the data is the same, wherever it now lies, and else carried over to it."""
        analysis = self.analysis
        file = file or analysis.file
        if not self.recognises(0, file):
            return carried(analysis, file)
        if not all(self.recognises(place, path) for place, path in enumerate(analysis.own_inputs) if place):
            has_outcomes = bool(analysis.outcomes and analysis.outcomes.exists())
            return carried(analysis, file, has_outcomes, all(path.exists() for path in analysis.more_predictions))
        return replace(analysis, file=file)


def is_saved_analysis(path: Path) -> bool:
    if path.suffix.lower() == SUFFIX:
        return True
    try:
        is_small_json = path.suffix.lower() == ".json" and path.is_file() and path.stat().st_size < LARGEST_BYTES
        return is_small_json and f'"{FORMAT}"'.encode() in path.read_bytes()
    except OSError:
        return False


def _finite(value: Any) -> Any:
    """JSON has no infinity, and no NaN, which is the cutoff that flags nothing. They are written as text."""
    if isinstance(value, dict):
        return {key: _finite(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(part) for part in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def saved_bytes(analysis: Analysis, checksums: Sequence[str | None], destination: Path) -> bytes:
    written = _finite(msgspec.to_builtins(analysis, enc_hook=lambda path: written_path(path, destination.parent)))
    document = {"format": FORMAT, "version": FORMAT_VERSION, "checksums": list(checksums), "analysis": written}
    # A file name that is not Unicode comes out as JSON's own escapes, and so is read back as it was.
    return (json.dumps(document, indent=2, ensure_ascii=False, allow_nan=False) + "\n").encode(
        errors="backslashreplace"
    )


def _unknown_field(written: Any, read: Any) -> str | None:
    """A misspelt choice must not vanish, and msgspec passes over those of a dataclass."""
    if isinstance(written, dict) and is_dataclass(read):
        if unknown := written.keys() - read.__dataclass_fields__.keys():
            return str(min(unknown))
        pairs = [(part, getattr(read, name)) for name, part in written.items()]
    else:
        pairs = list(zip(written, read, strict=True)) if isinstance(written, list) else []
    return next(filter(None, (_unknown_field(*pair) for pair in pairs)), None)


def _converted(written: dict[str, Any], kind: type[Document], path: Path, servers: Collection[str] | None) -> Document:
    def located(kind: type, text: Any) -> Path:
        named.append(located_path(text, folder))
        return Path(named[-1])

    folder, named = path.resolve().parent, list[str]()
    document = msgspec.convert(written, kind, strict=False, dec_hook=located)
    if name := _unknown_field(written, document):
        raise InputError(
            f"{path.name} has the field {quoted(name)}, which this Sugarcube does not know. "
            "Correct its spelling, or update Sugarcube."
        )
    if servers is not None and (unknown := servers_of(named) - servers_of([folder]) - set(servers)):
        raise UnknownServers(path.name, unknown)
    return document


def _check(analysis: Analysis, name: str) -> None:
    if analysis.roles and not analysis.roles.models:
        raise ValueError("It has no model")
    if not (analysis.top is None or 1 <= analysis.top <= MOST_PLACES) or analysis.per not in (None, *CAPACITY_PERIODS):
        raise ValueError("Its number of top rows, or their period, is impossible")
    roles = analysis.roles
    scales = {model.name: model.scale for model in roles.models if model.score} if roles and roles.positive else {}
    for decision in analysis.decisions:
        try:
            check_cutoff(decision)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
        scale = scales.get(decision.model)
        if scale and decision.scale and scale.is_probability != decision.scale.is_probability:
            raise InputError(f"{name}: the cutoff of {quoted(decision.model)} is on another scale than its scores.")


def _with_its_full_report(analysis: Analysis) -> Analysis:
    """Up to version 3, a report had every part that was not omitted."""
    looks, part_of = analysis.looks, {Topic.ALL_CHARTS: Topic.CHARTS, Topic.SQL: Topic.RULE}
    included = tuple(topic for topic in EXTRA_TOPICS if part_of.get(topic, topic) not in looks.omitted)
    return replace(analysis, looks=replace(looks, included=included))


def read_saved(path: Path, servers: Collection[str] | None = ()) -> Saved | Version1:
    """Version 1 did not hold the whole rule, so it has yet to be `migrated`.

    Its data may lie on its own server, and on the `servers` that the user chose. None allows any.
    """
    try:
        if not path.is_file() or path.stat().st_size > LARGEST_BYTES:
            raise InputError(f"{path.name} is {'not a saved analysis' if path.exists() else 'missing'}.")
        written = json.loads(path.read_bytes())
        if not isinstance(written, dict) or written.pop("format", None) != FORMAT:
            raise InputError(f"{path.name} is not a saved analysis.")
        if (version := msgspec.convert(written.pop("version", None), int)) > FORMAT_VERSION:
            raise InputError(
                f"{path.name} was saved by a newer Sugarcube (format version {version}). Update Sugarcube to open it."
            )
        if version == 1:
            return _converted(written, Version1, path, servers)
        saved = _converted(written, Saved, path, servers)
        _check(saved.analysis, path.name)
    except OSError as error:
        raise InputError(f"{path.name} can't be opened: {error.strerror}.") from None
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise InputError(f"{path.name} is damaged, and can't be opened as a saved analysis ({error}).") from None
    return saved if version >= 4 else replace(saved, analysis=_with_its_full_report(saved.analysis))
