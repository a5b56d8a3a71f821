"""Writes one table of typed columns as each kind of file, with that kind's own library."""

import gzip
import json
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat

from core.reading.files import read_table
from core.reading.options import ReadOptions


def records(frame):
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


def json_lines(frame, path):
    path.write_text("".join(json.dumps(record) + "\n" for record in records(frame)))


def packed_json_lines(frame, path):
    json_lines(frame, path)
    path.write_bytes(gzip.compress(path.read_bytes(), mtime=0))


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return book


def in_parts(write, name):
    def write_parts(frame, folder):
        folder.mkdir()
        (folder / "_SUCCESS").touch()
        for number, (start, end) in enumerate([(0, 0), (0, 1), (1, len(frame) // 2), (len(frame) // 2, len(frame))]):
            write(frame[start:end], folder / name.format(number))

    return write_parts


def zipped(write, name):
    def write_zip(frame, path):
        (folder := path.parent / f"unzipped {path.name}").mkdir()
        write(frame, folder / name)
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for file in sorted(filter(lambda file: file.is_file(), folder.rglob("*"))):
                archive.writestr(zipfile.ZipInfo(file.relative_to(folder).as_posix()), file.read_bytes(), 8)
            archive.writestr(zipfile.ZipInfo(f"__MACOSX/._{name}"), b"\0\5\26\7")

    return write_zip


def csv(frame, path):
    frame.to_csv(path, index=False)


def parquet(frame, path):
    pq.write_table(pa.Table.from_pandas(frame, preserve_index=False), path)


def commit(folder, version, *actions):
    (log := folder / "_delta_log").mkdir(parents=True, exist_ok=True)
    (log / f"{version:020}.json").write_text("\n".join(map(json.dumps, actions)))


def added(name, **more):
    return {"add": {"path": name, "partitionValues": {}} | more}


def delta(frame, folder):
    commit(folder, 0, {"protocol": {"minReaderVersion": 1}}, added("old.parquet"))
    commit(folder, 1, added("new%20rows.parquet"), {"remove": {"path": "old.parquet"}})
    parquet(frame[:9], folder / "old.parquet")
    parquet(frame, folder / "new rows.parquet")


WRITERS = {
    "table.jsonl": json_lines,
    "table.jsonl.gz": packed_json_lines,
    "array.json": lambda frame, path: path.write_text(json.dumps(records(frame), indent=2), encoding="utf-16"),
    "wrapped.json": lambda frame, path: path.write_text(json.dumps({"run": 1, "out": {"rows": records(frame)}})),
    "lists.json": lambda frame, path: path.write_text(json.dumps(frame.to_dict("list"))),
    "columns.json": lambda frame, path: frame.to_json(path),
    "index.json": lambda frame, path: frame.to_json(path, orient="index"),
    "split.json": lambda frame, path: frame.to_json(path, orient="split"),
    "table.xlsx": lambda frame, path: workbook(path, Data=[list(frame), *(list(r.values()) for r in records(frame))]),
    "table.parquet": parquet,
    "table.sav": lambda frame, path: pyreadstat.write_sav(frame, path, row_compress=True),
    "table.zsav": lambda frame, path: pyreadstat.write_sav(frame, path, compress=True),
    "table.dta": lambda frame, path: pyreadstat.write_dta(frame, path),
    "old.dta": lambda frame, path: frame.to_stata(path, write_index=False, version=114),
    "table.xpt": lambda frame, path: pyreadstat.write_xport(frame, path),
    "table.sas7bdat": lambda frame, path: pyreadstat.write_sas7bdat(frame, path),
    "csv parts": in_parts(csv, "part-{:05}.csv"),
    "json parts": in_parts(json_lines, "part-{:05}.json"),
    "parquet parts": in_parts(parquet, "00000{}_0"),
    "delta": delta,
    "csv.zip": zipped(csv, "table.csv"),
    "parquet.zip": zipped(parquet, "table.parquet"),
    "parts.zip": zipped(in_parts(csv, "part-{:05}.csv"), "table"),
    "delta.zip": zipped(delta, "table"),
}


def written(folder, name, **columns):
    WRITERS[name](pd.DataFrame(columns), folder / name)
    return folder / name


def columns_of(path, **options):
    table = read_table(path, ReadOptions(**options))
    return {column.name: column.text(np.arange(table.row_count)).to_pylist() for column in table.columns}
