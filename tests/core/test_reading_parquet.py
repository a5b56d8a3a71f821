from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from core.reading import nested
from core.reading.files import read_table
from tests.formats import added, columns_of, commit
from tests.helpers import evaluate, refusal

VECTOR = pa.struct(
    {"type": pa.int8(), "size": pa.int32(), "indices": pa.list_(pa.int32()), "values": pa.list_(pa.float64())}
)


def part(path, **columns):
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table(columns), path)
    return path


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (pa.nulls(1), pa.array([0.5]), ["", "0.5"]),
        (pa.array([None], pa.string()), pa.array([True]), ["", "true"]),
        (pa.array([2**60 + 1]), pa.array([0.5]), ["1152921504606846977", "0.5"]),
        (pa.array([0.7], pa.float32()), pa.array([0.1 + 0.2]), ["0.7", "0.30000000000000004"]),
        (pa.array([Decimal("0.5")]), pa.array([Decimal("0.12345")]), ["0.5", "0.12345"]),
    ],
)
def test_parts_may_differ_in_a_columns_type(tmp_path, first, second, expected):
    part(tmp_path / "a.parquet", x=first)
    part(tmp_path / "b.PARQ", x=second)
    assert columns_of(tmp_path) == {"x": expected}


def test_partition_values_stay_as_spelled_and_yield_to_the_files_own(tmp_path):
    part(tmp_path / "store=007" / "p", x=[1])
    part(tmp_path / "store=7" / "p", x=[2], store=["7"])
    part(tmp_path / "store=__HIVE_DEFAULT_PARTITION__" / "p", x=[3])
    assert columns_of(tmp_path) == {"x": ["1", "2", "3"], "store": ["007", "7", ""]}
    part(tmp_path / "store=8" / "p", other=[3])
    assert "different columns" in refusal(tmp_path)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (pa.array(map(Decimal, ["0", "10", "-1e-8"]), pa.decimal128(38, 9)), ["0", "10", "-0.00000001"]),
        (pa.array([1e10, 123456789012.25, 1e300, None]), ["10000000000", "123456789012.25", "1e+300", ""]),
        (pa.array(["Zürich".encode(), b"\xff\x00", None]), ["Zürich", "ff00", ""]),
        (pa.array([[0.8, 0.1 + 0.2], None, []]), ["[0.8, 0.30000000000000004]", "", "[]"]),
        (pa.array([[0.7, 0.3]], pa.list_(pa.float32(), 2)), ["[0.7, 0.3]"]),
        (pa.array([['a"b', None]]), ['["a\\"b", null]']),
        (pa.array([[("cat", 0.5)], None], pa.map_(pa.string(), pa.float64())), ['{"cat": 0.5}', ""]),
        (
            pa.array([(1, None, None, [0.8, 0.2]), (0, 3, [1], [1.0]), None, (0, 2, [], [])], VECTOR),
            ["[0.8, 0.2]", "[0, 1, 0]", "", "[0, 0]"],
        ),
        (pa.array([(0, 2**18, [5], [1.5])], VECTOR), ["(262144, [5], [1.5])"]),
        (pa.array([0], pa.timestamp("ms", "Asia/Tokyo")), ["1970-01-01 09:00:00.000"]),
        # Mexico City gave up summer time in 2022, and the last date is the usual mark for "never".
        (
            pa.array([1625140800, 1719835200, None, 253402257600], pa.timestamp("s", "America/Mexico_City")),
            ["2021-07-01 07:00:00.000", "2024-07-01 06:00:00.000", "", "9999-12-31 06:00:00.000"],
        ),
        (pa.array([0], pa.timestamp("ms", "Mars/Olympus")), ["1970-01-01 00:00:00.000"]),
    ],
)
def test_cells_of_every_type_become_plain_text(tmp_path, cells, expected):
    assert columns_of(part(tmp_path / "a.parquet", x=cells)) == {"x": expected}


def test_odd_columns_never_stop_a_file(tmp_path):
    far = pa.array([2**62, -(2**62)], pa.timestamp("us", "Europe/Paris"))
    inside = pa.ListArray.from_arrays([0, 1, 2], pa.StructArray.from_arrays([far], ["at"]))
    out = pa.array([{"score": 0.9}, {"score": 0.1}])
    path = part(tmp_path / "a.parquet", actual=[1, 0], out=out, far=far, inside=inside)
    assert evaluate(path, "--rows", tmp_path / "rows.csv")["rows"]["used"] == 2
    assert columns_of(path)["out.score"] == ["0.9", "0.1"]


@pytest.mark.parametrize("encoded", [False, True])
def test_long_repeated_text_takes_little_memory(tmp_path, monkeypatch, encoded):
    monkeypatch.setattr(nested, "LONG_TEXT_BYTES", 1 << 20)
    prompts = pa.array(["a" * 1000, "b" * 1000] * 6000)
    columns = {"actual": [1, 0] * 6000, "score": np.linspace(0, 1, 12_000)}
    path = part(tmp_path / "a.parquet", prompt=prompts.dictionary_encode() if encoded else prompts, **columns)
    assert read_table(path)["prompt"].cells.nbytes < 200_000
    assert columns_of(path)["prompt"] == prompts.to_pylist()
    assert [segment["rows"] for segment in evaluate(path, "--segment", "prompt")["segments"]] == [6000, 6000]


def test_text_is_not_missing_where_the_format_has_nulls(tmp_path):
    table = read_table(part(tmp_path / "a.parquet", kind=["null", "?", None, ""], n=["1", "NA", "NA", "2"]))
    assert table["kind"].labels.names == ("?", "null")
    assert table["n"].is_numeric
    assert table["n"].labels.names == ("1", "2")


def test_a_delta_table_is_read_from_its_checkpoint_on(tmp_path):
    for number in range(4):
        part(tmp_path / f"{number}.parquet", x=[number], **({"new": ["a"]} if number == 2 else {}))
    commit(tmp_path, 6, {"remove": {"path": "0.parquet"}}, added("2.parquet", partitionValues={"s": "08"}))
    kind = pa.struct({"path": pa.string(), "partitionValues": pa.map_(pa.string(), pa.string())})
    adds = pa.array([(f"{number}.parquet", [("s", "07")]) for number in range(2)], kind)
    assert "Delta" in refusal(tmp_path)
    part(tmp_path / "_delta_log" / f"{5:020}.checkpoint.parquet", add=adds)
    assert columns_of(tmp_path) == {"x": ["1", "2"], "s": ["07", "08"], "new": ["", "a"]}


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (added("s=1/a.parquet", deletionVector={"cardinality": 1}), "deletion vectors"),
        (added("gone.parquet"), "not in the folder"),
        ({"protocol": {"readerFeatures": ["catalogManaged"]}}, "catalogManaged"),
        ({"metaData": {"configuration": {"delta.columnMapping.mode": "name"}}}, "column mapping"),
    ],
)
def test_a_delta_table_whose_live_rows_are_unknown_is_refused_by_name(tmp_path, action, cause):
    part(tmp_path / "s=1" / "a.parquet", x=[1])
    commit(tmp_path, 0, added("s=1/a.parquet"))
    commit(tmp_path, 1, action)
    assert "Delta" in refusal(tmp_path)
    assert cause in refusal(tmp_path)
    assert "Delta" in refusal(tmp_path / "s=1")


def test_an_iceberg_table_is_refused_by_name(tmp_path):
    part(tmp_path / "data" / "a.parquet", x=[1])
    (tmp_path / "metadata").mkdir()
    (tmp_path / "metadata" / "v1.metadata.json").write_text("{}")
    assert "Iceberg" in refusal(tmp_path)
    assert "Iceberg" in refusal(tmp_path / "data")
