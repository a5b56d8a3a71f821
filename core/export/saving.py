"""Writes a saved analysis."""

from pathlib import Path

from core.analysis.saved import saved_bytes
from core.analysis.study import Study
from core.export.files import write_bytes
from core.reading.files import checksum_as_read


def analysis_bytes(study: Study, path: Path) -> bytes:
    return saved_bytes(study.analysis, [checksum_as_read(table) for table in study.source.inputs], path)


def save_analysis(study: Study, path: Path) -> None:
    write_bytes(path, analysis_bytes(study, path), study.analysis.inputs)
