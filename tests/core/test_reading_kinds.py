"""Every kind of file gives one result, and JSON, zip files, folders and statistics files in particular."""

import io
import json
import random
import zipfile

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from core.problems import InputError
from core.progress import Cancelled, listening
from core.reading import files, json_records
from core.reading.files import read_table
from tests.formats import WRITERS, columns_of, written
from tests.helpers import SUGAR_CUBES, cells, command, evaluate, model, refusal


def zip_of(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


@pytest.mark.parametrize("kind", WRITERS)
@settings(max_examples=4, phases=[Phase.generate])
@given(
    classes=st.sampled_from([("Yes", "No"), (1, 0), (1.0, 0.0)]),
    as_text=st.booleans(),
    order=st.permutations(["actual", "score", "town"]),
    seed=st.integers(0, 9),
)
def test_one_table_in_many_kinds_of_file_gives_one_result(tmp_path_factory, kind, classes, as_text, order, seed):
    sample = pd.read_csv(SUGAR_CUBES).sample(frac=1, random_state=seed)
    percents, outcomes = sample.iloc[:, 3], sample.iloc[:, 4]
    columns = {
        "actual": [None if pd.isna(outcome) else classes[outcome != "Returned"] for outcome in outcomes],
        "score": [cell if as_text else float(f"{cell[:-1]}e-2") for cell in percents],
        "town": ["Bern", 'St. "Gall", CH', "Zug"] * 109,
    }
    path = written(tmp_path_factory.mktemp("kind"), kind, **{name: columns[name] for name in order})
    found = evaluate(path, "--cutoff", "0.3", "--metrics", "recall")
    assert found["rows"] == {"read": 327, "used": 323, "left_out": {"no outcome": 4}}
    assert cells(found["models"][0]) == (48, 29, 32, 214)


@pytest.mark.parametrize("kind", WRITERS)
def test_damaged_files_of_any_kind_never_end_in_a_traceback(tmp_path, kind):
    chance = random.Random(2)
    path = written(tmp_path, kind, actual=["yes", "no", "no"] * 8, score=[0.9, 0.2, None, 0.4] * 6)
    originals = {file: file.read_bytes() for file in (path, *sorted(path.rglob("*"))) if file.is_file()}

    def damaged(data):
        data = bytearray(data)
        for _ in range(chance.randint(1, 4)):
            place, piece = chance.randrange(len(data) + 1), chance.choice([b"\0", b"\xff" * 4, b'"', b"{", b"99999"])
            data[place : place + chance.choice([len(piece), len(piece), len(piece), 0, 9999])] = piece
        return bytes(data)

    statuses = set()
    for turn in range(25):
        file, data = chance.choice(list(originals.items()))
        if kind.endswith("xlsx") and turn % 2:
            archive = zipfile.ZipFile(io.BytesIO(data))
            members = {name: archive.read(name) for name in archive.namelist()}
            name = chance.choice(["xl/workbook.xml", "xl/worksheets/sheet1.xml"])
            file.write_bytes(zip_of(members | {name: damaged(members[name])}))
        else:
            file.write_bytes(damaged(data))
        statuses.add(command("evaluate", path, "--json", "--no-intervals", "--metrics", "recall")[0])
        file.write_bytes(data)
    assert 2 in statuses
    assert statuses <= {0, 2}


@pytest.mark.parametrize("kind", ["table.jsonl", "table.dta", "csv parts", "csv.zip", "delta"])
def test_any_kind_is_read_again_if_it_changes_meanwhile(tmp_path, monkeypatch, kind):
    monkeypatch.setattr(files, "PAUSE_SECONDS", 0)
    (tmp_path / "later").mkdir()
    path, later = written(tmp_path, kind, n=[1] * 10), [written(tmp_path / "later", kind, n=[2] * 400)]
    read = files._read

    def read_and_overwrite(*words, **options):
        table = read(*words, **options)
        if later and words[0] == path:
            path.rename(tmp_path / "earlier")
            later.pop().rename(path)
        return table

    monkeypatch.setattr(files, "_read", read_and_overwrite)
    assert columns_of(path) == {"n": ["2"] * 400}


@pytest.mark.parametrize("batch", [1, 100])
def test_json_records_may_differ_in_their_fields_and_types(write, monkeypatch, batch):
    monkeypatch.setattr(json_records, "BATCH_RECORDS", batch)
    lines = [
        '{"id": 123456789012345678901, "out": null, "p": [0.8, 0.2], "when": "2026-01-31"}',
        '{"id": 2, "out": {"score": NaN, "why": {"word": "\\ud83d cut"}}, "ok": true}',
        "",
        '{"id": "c", "out": {"score": 1}, "ok": 0.5}',
    ]
    path = write("\n".join(lines), "log.jsonl")
    found = columns_of(path)
    assert found.pop("out.score")[::2] == ["", "1"]
    assert found == {
        "id": ["123456789012345678901", "2", "c"],
        "out.why.word": ["", "? cut", ""],
        "p": ["[0.8, 0.2]", "", ""],
        "when": ["2026-01-31", "", ""],
        "ok": ["", "true", "0.5"],
    }
    assert read_table(path).place_of(2) == "log.jsonl, line 4"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"a": 1}\n{"a": 2}\n{"a": ', "line 3: this is not valid JSON"),
        ('[{"a": 1},\n{"a": 2}', "never closes"),
        ('{"a": 1}\n7\n', "line 2: this is not a record"),
        ("[1, 2]", "no records such as"),
        ("[]", "no records"),
        ('{"a":' * 5000, "nested too deeply"),
    ],
    ids=range(6),
)
def test_json_faults_are_named(write, content, cause):
    assert cause in refusal(write(content, "log.jsonl"))


@pytest.mark.parametrize("content", ['```json\n[{"a": 1}, {"a": 2}]\n```', '// Run 7\n{"a": 1}\n# Later\n{"a": 2}'])
def test_comments_and_fences_around_json_records(write, content):
    assert columns_of(write(content)) == {"a": ["1", "2"]}


def test_a_header_in_brackets_is_not_json(write):
    assert columns_of(write("[id],{x}\n1,2\n3,4\n")) == {"[id]": ["1", "3"], "{x}": ["2", "4"]}


def test_a_json_file_is_data_or_a_saved_analysis_by_what_it_holds(write, tmp_path):
    rows = [{"actual": 1, "score": 0.4, "format": "sugarcube"}, {"actual": 0, "score": 0.2, "format": "x"}]
    assert cells(model(write(json.dumps(rows), "rows.json"), "--cutoff", "0.3", "--save", tmp_path / "a.sugarcube"))
    assert cells(model((tmp_path / "a.sugarcube").rename(tmp_path / "a.json"))) == (1, 0, 0, 1)


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"train.csv": "y,p\n1,0.5\n", "test.csv": "y,p\n1,0.5\n"}, "2 tables: “test.csv” and “train.csv”"),
        ({"model1.csv": "y,p\n1,0.5\n", "model2.csv": "y,p\n1,0.5\n"}, "2 tables"),
        ({"photo.png": "x", "README.txt": "Hello"}, "no table"),
        ({"inner.zip": zip_of({"a.csv": "y,p\n1,0.5\n"})}, "another zip"),
        ({"[Content_Types].xml": "", "word/document.xml": ""}, "not a workbook"),
    ],
)
def test_a_zip_without_exactly_one_table_is_not_called_damaged(write, members, cause):
    message = refusal(write(zip_of(members), "files.zip"))
    assert cause in message
    assert "damaged" not in message


def test_a_zips_table_is_read_beside_its_readme(write):
    path = write(zip_of({"README.txt": "Hello", "out/a.csv": "y;p\n1;0,5\n0;0,2\n"}), "files.zip")
    assert columns_of(path) == {"y": ["1", "0"], "p": ["0,5", "0,2"]}


def folder_of(folder, parts):
    for name, content in parts.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(content)
    return folder


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ({"a.csv": "y,p\n1,0.5\n", "b.csv": "p,y\n0.2,0\n"}, {"y": ["1", "0"], "p": ["0.5", "0.2"]}),
        ({"a.csv": "y,p\n1,0.5\n", "b.csv": "0,0.2\n1,0.7\n"}, {"y": ["1", "0", "1"], "p": ["0.5", "0.2", "0.7"]}),
        ({"a.csv": "y,p\n1,0.5\n", "b.csv": "0,0.2\n", "c.csv": "y,p\n"}, {"y": ["1", "0"], "p": ["0.5", "0.2"]}),
        ({"000000_0": "1,0.5\n", "000001_0": "0,0.2\n"}, {"Column 1": ["1", "0"], "Column 2": ["0.5", "0.2"]}),
        ({"s=007/a.csv": "p\n0.5\n", "s=a%2Fb/a.csv": "p\n0.2\n"}, {"p": ["0.5", "0.2"], "s": ["007", "a/b"]}),
    ],
)
def test_a_folder_of_text_parts(tmp_path, parts, expected):
    assert columns_of(folder_of(tmp_path, parts | {"README.txt": "About these files"})) == expected


def test_faults_in_a_folder_name_their_part(tmp_path):
    folder_of(tmp_path, {"a.csv": "actual,score,w\n1,0.5,1\n", "b.csv": "actual,score,w\n0,0.2,1\n0,0.3,-1\n"})
    assert "line 3 of b.csv" in refusal(tmp_path, "--weight", "w")
    assert "in c.csv: its columns are not those of a.csv" in refusal(folder_of(tmp_path, {"c.csv": "x,z\n1,2\n"}))


def test_spss_labels_and_declared_missing_values(tmp_path):
    frame = pd.DataFrame({"sick": [1, 2, 9, 2], "cost": [0, 12.5, -1, 40], "code": ["NA", "x", "", "x"]})
    frame["day"] = pd.to_datetime(["2026-03-01"] * 4).date
    pyreadstat.write_sav(
        frame,
        path := tmp_path / "study.sav",
        variable_value_labels={"sick": {1: "Yes", 2: "No", 9: "Refused"}, "cost": {0: "Nothing"}},
        missing_ranges={"sick": [9], "cost": [{"lo": -9, "hi": -1}]},
    )
    assert columns_of(path) == {
        "sick": ["Yes", "No", "", "No"],
        "cost": ["0", "12.5", "", "40"],
        "code": ["NA", "x", "", "x"],
        "day": ["2026-03-01"] * 4,
    }
    assert read_table(path)["code"].labels.names == ("NA", "x")


def test_predictions_stay_comparable_with_a_labelled_outcome(tmp_path):
    frame = pd.DataFrame({"sex": [1, 0, 1, 0], "actual": [0, 0, 1, 1], "pred": [0, 0, 1, 0]})
    labels = {"actual": {0: "Yes", 1: "No"}, "sex": {0: "F", 1: "M"}}
    frame.loc[4] = [0, 1, 1]
    pyreadstat.write_dta(frame, path := tmp_path / "a.dta", variable_value_labels=labels)
    assert cells(model(path)) == (2, 1, 0, 2)
    frame = pd.DataFrame({"actual": [1, 2, 3, 3], "predicted": [1.5, 2.5, 2.5, 3.5]})
    pyreadstat.write_sav(frame, path, variable_value_labels={"actual": {1: "Bad", 2: "Fair", 3: "Good"}})
    assert model(path)["metrics"]["mae"]["value"] == 0.5


def test_statas_floats_and_months(tmp_path):
    frame = pd.DataFrame({"actual": [1, 0], "score": np.float32([0.7, 0.2]), "m": pd.to_datetime(["2026-03-01"] * 2)})
    frame.to_stata(path := tmp_path / "study.dta", write_index=False, convert_dates={"m": "tm"})
    assert cells(model(path, "--cutoff", "0.7")) == (1, 0, 0, 1)
    assert columns_of(path)["m"] == ["2026-03-01"] * 2


def test_an_old_stata_files_code_page_is_shown_and_can_be_chosen(tmp_path):
    path = written(tmp_path, "old.dta", city=["x", "Ìîñêâà"])
    assert "“Ìîñêâà”" in read_table(path).doubts[0]
    assert columns_of(path, encoding="cp1251") == {"city": ["x", "Москва"]}
    assert not read_table(written(tmp_path, "table.dta", city=["Москва"])).doubts


def test_reading_a_statistics_file_can_be_cancelled(tmp_path):
    path, shares = written(tmp_path, "table.dta", n=range(5000)), []

    def cancel(share):
        shares.append(share)
        raise Cancelled

    with listening(cancel), pytest.raises(Cancelled):
        read_table(path)
    assert 0 < shares[0] < 1


def test_a_statistics_file_that_is_cut_short_is_refused(tmp_path):
    for kind in ("table.sav", "table.dta", "table.sas7bdat"):
        path = written(tmp_path, kind, n=np.arange(5000) / 7)
        path.write_bytes(path.read_bytes()[:-9000])
        with pytest.raises(InputError, match="cut short"):
            read_table(path)
