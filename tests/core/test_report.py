"""The report: one document for the web and for Word, its added views, and a methods paragraph that is true."""

import html
import re

import docx
import numpy as np
import openpyxl
import pandas as pd
import pytest

from core.analysis.exhibits import study_behind
from core.charts.chart import KINDS
from core.charts.ticks import ticks_of
from core.export.panels import Subject
from core.inference.estimate import Estimate
from core.metrics.metric import Effort
from core.report import contents
from core.report.contents import Picture, Role, Table, Text, methods_of_main_figures, methods_of_report, report_blocks
from core.report.views import views_for
from core.results.results import Results
from core.wording import for_readers
from tests.helpers import SAMPLES, SUGAR_CUBES, evaluate, refusal, study, synthetic, table
from tests.months import MARCH

ACTUAL, WEAK, STRONG = synthetic()
ROWS = np.arange(len(ACTUAL))
TWO_MODELS = table(actual=ACTUAL, weak=WEAK, strong=STRONG, ward=ROWS // 8, w=ROWS % 3 + 0.5, half=ROWS % 2)
WEAK_ONLY = ("--actual", "actual", "--prediction", "weak", "--cluster", "none")
EVERYTHING = ("--include", "details,all-charts,tenths,sql")
BOTH = (*WEAK_ONLY, "--prediction", "strong")
AUTHORS = (
    *("Wilson", "DeLong", "Donner", "Tibshirani", "Hall", "MacKinnon", "McNemar", "Hartigan", "Holm", "Youden"),
    *("Obuchowski", "Korn", "Dimitriadis", "Vickers", "Liang", "0.632"),
)


@pytest.fixture
def told(monkeypatch):
    """Runs a command, and gives the blocks of its report without drawing the charts."""

    def run(*words, **options):
        found = []

        def keep(path, *arguments):
            found.extend(report_blocks(*arguments))
            return b""

        monkeypatch.setattr("core.cli.outputs.report_bytes", keep)
        evaluate(*words, "--report", words[0].with_name("r.html"), intervals=True, **options)
        return found

    return run


def under(blocks, heading):
    start = blocks.index(Text(heading, Role.HEADING)) + 1
    ends = (place for place, one in enumerate(blocks) if place >= start and getattr(one, "role", "") == Role.HEADING)
    return blocks[start : next(ends, None)]


def rows_of(blocks):
    return {row[0]: row[1:] for block in blocks if isinstance(block, Table) for row in block.sheet.rows}


def named_in(methods):
    return {author for author in AUTHORS if author in methods.text}


def test_word_and_the_web_page_hold_the_same_document(tmp_path):
    for name in ("r.docx", "r.html"):
        evaluate(SUGAR_CUBES, "--cutoff", "30%", "--report", tmp_path / name, intervals=True)
    word, page = docx.Document(tmp_path / "r.docx"), (tmp_path / "r.html").read_text(encoding="utf-8")
    headings = [one.text for one in word.paragraphs if one.style.name == "Heading 1"]
    assert headings == list(map(html.unescape, re.findall("<h2>(.*)</h2>", page)))
    assert (headings[0], *headings[-2:]) == ("Findings", "Methods", "References")
    cells = [cell.text for one in word.tables for row in one.rows for cell in row.cells]
    assert cells == list(map(html.unescape, re.findall(r"<t[dh](?: [^>]*)?>(.*?)</t[dh]>", page)))
    # Wilson's interval for 48 of 77, as statsmodels gives it.
    assert "62.3% (51.2–72.3%) [48/77]" in cells
    captions = [one for one in word.paragraphs if one.style.name == "Caption"]
    assert len(captions) == len(word.tables) + len(word.inline_shapes) == page.count("caption><strong>")
    for shape in word.inline_shapes:
        image = word.part.related_parts[shape._inline.graphic.graphicData.pic.blipFill.blip.embed].image
        assert image.px_width / shape.width.inches >= 300


def test_word_takes_any_text_and_goes_on_with_a_wide_table(write, tmp_path):
    classes = [f"<w:p>class_number_{number}" for number in range(12)]
    path = write(table(actual=classes * 3, predicted=classes * 2 + classes[::-1]))
    evaluate(path, "--report", tmp_path / "r.docx", "--add-to-report", "classes", "--comment", "Bell\x07", *EVERYTHING)
    word = docx.Document(tmp_path / "r.docx")
    assert "Bell\ufffd" in [one.text for one in word.paragraphs]
    grids = [one for one in word.tables if one.cell(0, 0).text.startswith("Actual")]
    assert len(grids) > 1
    assert {cell.text for grid in grids for cell in grid.rows[0].cells[1:]} == set(classes)
    assert all(sum(column.width.mm for column in grid.columns) < 167 for grid in grids)


def test_word_cuts_a_long_chart_into_parts_of_half_a_page(write, tmp_path):
    path = write(table(actual=ACTUAL, weak=WEAK, store=[f"Store {row % 40}" for row in ROWS]))
    evaluate(path, *WEAK_ONLY, "--segment", "store", "--chart-dpi", "72", "--report", tmp_path / "r.docx")
    word = docx.Document(tmp_path / "r.docx")
    assert max(shape.height.mm for shape in word.inline_shapes) < (297 - 2 * 22) / 2 - 10
    assert sum(bool(re.fullmatch(r"Chart \d+, continued", one.text)) for one in word.paragraphs) == 1
    own = study(path, *WEAK_ONLY, "--segment", "store")
    parts = Subject(KINDS["segments"], own, Effort.NONE).styled(own.analysis.looks.style).cut_across(22)
    shown = [name for part in parts for _, name in ticks_of(part.y, 1, len)]
    assert sorted(shown) == sorted(f"Store {number}" for number in range(40))


def test_a_report_is_not_written_under_another_format_s_name(tmp_path):
    assert ".html or .docx" in refusal(SUGAR_CUBES, "--report", tmp_path / "r.pdf")


@pytest.mark.parametrize(
    ("flags", "authors", "phrase"),
    [
        (WEAK_ONLY, "Wilson DeLong", "left at the default."),
        ((*WEAK_ONLY, "--cutoff", "0.3"), "Wilson DeLong", "score ≥ 0.3. The cutoff was entered by hand"),
        ((*WEAK_ONLY, "--maximize", "balanced_accuracy"), "Wilson DeLong Tibshirani Youden", "on the same rows"),
        ((*WEAK_ONLY, "--maximize", "f1", "--tune-on", "half=0"), "Wilson DeLong Tibshirani", "200 rows where “half”"),
        ((*WEAK_ONLY, "--cluster", "ward"), "Wilson DeLong Obuchowski Korn", "50 clusters in “ward”"),
        (
            (*WEAK_ONLY, "--maximize", "precision", "--require", "recall>=0.8", "--confidence", "0.9"),
            "Wilson DeLong",
            "90% confidence. That confidence came from an exact binomial bound",
        ),
        ((*WEAK_ONLY, "--weight", "w"), "Wilson DeLong Korn", "sampling weights in “w”"),
        ((*WEAK_ONLY, "--prevalence", "2%"), "Wilson DeLong Tibshirani", "for recall and specificity by Wilson"),
        ((*BOTH, "--match", "recall"), "Wilson DeLong", "“strong” was set to match the recall of “weak”"),
        ((*BOTH, "--recalibrate", "weak=isotonic"), "Wilson DeLong Holm Hall", "judged by cross-fitting"),
    ],
)
def test_the_methods_follow_the_choices(write, flags, authors, phrase):
    methods = methods_of_main_figures(study(write(TWO_MODELS), *flags))
    assert named_in(methods) == set(authors.split())
    assert phrase in methods.text


def test_the_methods_name_nothing_that_was_not_used(write, told):
    labels = write(table(actual=ACTUAL, predicted=(WEAK > 0.5) * 1, other=(STRONG > 0.5) * 1))
    both = study(labels, "--actual", "actual", "--prediction", "predicted", "--prediction", "other", *EVERYTHING)
    assert named_in(methods_of_report(both)) == {"Wilson", "Donner", "Tibshirani", "McNemar"}
    assert named_in(methods_of_report(study(SAMPLES / "advertising.csv"))) <= {"Hall", "Hartigan", "Holm"}
    too_few = write("actual,score\n1,9\n0,7\n1,5\n0,2\n")
    assert "DeLong" not in methods_of_report(study(too_few)).text
    blocks = told(write(TWO_MODELS), *BOTH, "--no-intervals")
    assert not re.search("interval|tested|Wilson", under(blocks, "Methods")[0].text)


def test_a_reference_and_its_tests_are_named_only_where_they_are_told(csv):
    own = study(csv(MARCH[::2]), "--reference", csv(MARCH, "march.csv"), "--segment", "zone", *EVERYTHING)
    phrases = ("a reference, march.csv", "population stability index", "Each segment was tested", "Weak spots")
    assert all(phrase in methods_of_report(own).text for phrase in phrases)
    assert not any(phrase in methods_of_main_figures(own).text for phrase in phrases)


def test_each_citation_has_its_reference_and_no_other_is_listed(write):
    methods = methods_of_report(study(write(TWO_MODELS), *BOTH, "--cluster", "ward", "--maximize", "f1", *EVERYTHING))
    cited = set(re.findall(r"[(;] ?([A-Z]\w+)[^();,]*, (\d{4})", methods.text))
    assert cited == {re.match(r"(\w+).*?\((\d{4})\)", text).groups() for text in methods.references}
    assert {"Dimitriadis", "Vickers", "0.632", "Obuchowski", "MacKinnon"} <= named_in(methods)


@pytest.mark.parametrize("name", ["breast_cancer.csv", "digits.csv", "diabetes.csv"])
def test_every_interval_and_test_says_what_made_it(name):
    results = Results(study(SAMPLES / name))
    found = [*results.figures(results.study.model).items()]
    found += [(metric, one.result) for pair in results.comparisons() for metric, one in pair.differences.items()]
    with_intervals = [(metric, one) for metric, one in found if isinstance(one, Estimate) and one.interval]
    assert len(with_intervals) > 5
    assert [metric.key for metric, one in with_intervals if not one.method] == []


def test_one_report_holds_several_breakdowns_and_takes_them_to_next_month(csv, told, tmp_path):
    march, first, second = csv(MARCH, "march.csv"), tmp_path / "1.sugarcube", tmp_path / "2.sugarcube"
    by_zone = ("--segment", "zone", "--add-to-report", "segment-table=Zones", "--comment", "North lags.\nAgain.")
    evaluate(march, "--cutoff", "0.3", *by_zone, "--save", first)
    north = ("--segment=", "--where", "zone=North", "--cutoff", "0.6", "--add-to-report", "main-figures=North")
    evaluate(first, *north, "--save", second)

    def caught(rows, cutoff):
        positives = rows[rows["actual"] == "yes"]
        return f"{(positives['score'] >= cutoff).sum()}/{len(positives)}"

    april = MARCH[::2]
    for rows, path in ((MARCH, march), (april, csv(april))):
        blocks, own = told(path, "--analysis", second, "--where=", "--cutoff", "0.5"), rows[rows["zone"] == "North"]
        assert [one.text for one in under(blocks, "Zones")[:2]] == ["North lags.", "Again."]
        assert any(caught(own, 0.3) in cell for cell in rows_of(under(blocks, "Zones"))["North"])
        assert rows_of(under(blocks, "North"))["Recall"][0].endswith(f"[{caught(own, 0.6)}]")
        assert rows_of(under(blocks, "Findings"))["Recall"][0].endswith(f"[{caught(rows, 0.5)}]")
        assert ("earlier data" in under(blocks, "Zones")[2].text) == (rows is april)
        assert re.search("For “North”: .*only rows where “zone” is “North”.*≥ 0.6", under(blocks, "Methods")[0].text)

    blocks = told(csv(april), "--analysis", second, "--add-to-report", "roc=New", "--comment", "About April.")
    assert [one.text for one in under(blocks, "New") if isinstance(one, Text)] == ["About April."]

    blocks = told(csv(april.drop(columns="zone")), "--analysis", second, "--where=", "--remove-from-report", "Zones")
    assert Text("Zones", Role.HEADING) not in blocks
    assert "can't be shown" in under(blocks, "North")[0].text


def test_a_wrong_view_is_refused_with_the_right_ones():
    assert "roc, " in refusal(SUGAR_CUBES, "--add-to-report", "rock")
    assert "does not apply" in refusal(SUGAR_CUBES, "--add-to-report", "differences")
    assert "one --comment for each" in refusal(SUGAR_CUBES, "--comment", "Alone")
    assert "no added views" in refusal(SUGAR_CUBES, "--remove-from-report", "Zones")


def test_every_view_that_applies_can_be_told(csv):
    path = csv(MARCH.assign(rival=MARCH["score"] ** 2))
    flags = ("--prediction", "score", "--prediction", "rival", "--segment", "zone", "--maximize", "f1")
    fit = study(SAMPLES / "advertising_raw.csv", "--actual", "Sales", "--term", "TV", verb="fit")
    for own in (study(path, *flags), study(SAMPLES / "digits.csv"), fit):
        for kind in views_for(own):
            report = contents.Report(contents.Effort.FULL, contents.Names(own))
            concluding = report.exhibit(contents.Exhibit("T", "", (kind.name,), own.analysis), own)
            roles = {getattr(block, "role", None) for block in report.blocks}
            assert concluding or roles & {None, Role.PLAIN}, kind.name


def test_the_findings_give_counts_and_say_when_the_cutoff_flatters(write, told):
    blocks = told(write(TWO_MODELS), *BOTH, "--maximize", "f1")
    text = " ".join(one.text for one in under(blocks, "Findings") if isinstance(one, Text))
    cutoff = float(re.search("score ≥ ([\\d.]*\\d)", text)[1])
    frame = pd.DataFrame({"actual": ACTUAL, "flagged": cutoff <= WEAK})
    assert f"{frame.all(axis=1).sum()} of the {ACTUAL.sum()} rows that really were" in text
    assert "chosen on the same rows" in text
    assert "“strong” is better than “weak”" in text


def texts_of(blocks):
    return [one.text for one in blocks if isinstance(one, Text)]


def test_the_first_page_leads_with_the_money_that_decides(write, told):
    amount = (ROWS * 37 % 400 + 1) ** 2 // 100
    score = synthetic(decimals=9)[2]
    path = write(table(actual=ACTUAL, score=score, amount=amount))
    blocks = told(path, "--prediction", "score", "--value", "tp=amount", "--rank-by-value", "--top", "40")
    plain, by_value = ((ACTUAL * amount)[np.argsort(-key)[:40]].sum() for key in (score, score * amount))
    first = under(blocks, "Findings")
    assert f"Total value is {by_value:,} for “Expected value from score” and {plain:,} for “score”" in first[0].text
    assert f"a difference of +{by_value - plain:,}" in first[0].text
    assert "amount for a true positive" in " ".join(texts_of(first))
    assert list(rows_of(first))[1] == "Total value"


def test_added_views_reach_the_findings_and_print_once(csv, told, tmp_path):
    saved, add = tmp_path / "a.sugarcube", ("--add-to-report", "segments,segment-table")
    evaluate(csv(MARCH), "--segment", "zone", *add, "--save", saved)
    blocks = told(saved, "--segment", "age", *add)
    titles = [text.partition(":")[0] for text in texts_of(under(blocks, "Findings"))]
    assert (titles.count("score by zone"), titles.count("score by age")) == (1, 1)
    captions = [one.caption for one in blocks if not isinstance(one, Text)]
    assert len(captions) == len(set(captions))
    assert {"Recall by zone.", "Recall by age.", "Figures by age"} <= set(captions)
    evaluate(saved, "--segment=", "--figures", tmp_path / "f.xlsx")
    assert openpyxl.load_workbook(tmp_path / "f.xlsx")["score by zone"]["A1"].value == "zone"


def test_an_added_view_keeps_its_own_colours_and_axes_and_takes_the_house_style(csv, tmp_path):
    path, saved = csv(MARCH.assign(actual=MARCH["age"], score=MARCH["age"] + MARCH["score"])), tmp_path / "a.sugarcube"
    evaluate(path, "--colour-by", "zone", "--axes", "log", "--add-to-report", "actual-predicted", "--save", saved)
    later = study(saved, "--colour-by", "amount", "--axes", "linear", "--chart-dpi", "600")
    looks = study_behind(later.analysis.exhibits[0], later).analysis.looks
    assert (looks.colour_by, looks.axes, looks.style.dpi) == ("zone", "log", 600)


def test_captions_name_the_models_that_are_drawn_in_the_user_s_words(write, told):
    blocks = told(write(TWO_MODELS), *BOTH, "--chart-name", "weak=Old", "--panels", "roc,scores")
    captions = [one.caption for one in blocks if isinstance(one, Picture)]
    assert captions[0] == "A: ROC curve for “Old” and “strong”. B: Scores for “Old”."
    assert not any("ROC" in caption for caption in captions[1:])
    each = told(write(TWO_MODELS), *BOTH, "--panels", "roc@2,roc@1", "--leave-out", "details,differences")
    assert under(each, "Findings")[-1].caption == "A: ROC curve for “strong”. B: ROC curve for “weak”."
    assumed = " ".join(texts_of(under(blocks, "What was assumed")))
    assert "“Old” is the column “weak”" in assumed
    assert "“strong” holds probabilities, where higher" in assumed


def test_parts_can_be_left_out_and_no_instruction_is_printed(write, told):
    goal = ("--maximize", "precision", "--require", "recall>=0.8")
    parts = "charts,details,differences,weak-spots,tenths,assumptions,rule,command"
    blocks = told(write(TWO_MODELS), *BOTH, *goal, "--leave-out", parts)
    headings = [one.text for one in blocks if getattr(one, "role", "") == Role.HEADING]
    assert headings == ["Findings", "Methods", "References"]
    text = " ".join(texts_of(blocks))
    assert "may fail on new data" in text
    assert not re.search("Ask for|Weak spots|Holm", text)
    assert "“charts”" in refusal(SUGAR_CUBES, "--leave-out", "pictures")
    assert for_readers("It is off. If that looks wrong, choose another encoding (--encoding). So.") == "It is off. So."
    assert for_readers(fact := "It is Dr. Pick a card. Filter on gas is one of its classes.") == fact


def test_the_methods_count_patients_and_say_whose_values_were_missing(write, tmp_path):
    frame = pd.DataFrame({"actual": ACTUAL, "weak": WEAK, "strong": STRONG, "patient_id": ROWS // 2})
    frame.loc[:3, "strong"] = np.nan
    flags = (write(frame.to_csv(index=False)), *BOTH, "--cluster", "patient_id")
    text, ill = methods_of_main_figures(study(*flags)).text, frame[4:].query("actual == 1")
    assert (
        f"396 rows from 198 patients, with “1” as positive (n = {len(ill)} from {ill.patient_id.nunique()} pat" in text
    )
    assert "any model's figures (4 have no prediction from “strong”)" in text
    assert "(DeLong et al., 1988) on the logit scale, widened by Sugarcube's own rule" in text
    evaluate(*flags, "--rows", tmp_path / "rows.csv")
    assert pd.read_csv(tmp_path / "rows.csv")["Left out because"][0] == "no prediction from “strong”"


def test_a_tie_is_not_sameness_and_a_difference_has_even_digits(write, told):
    actual, first = np.arange(80) % 2, np.arange(80) // 2 % 2
    path = write(table(actual=actual, a=first, b=1 - first, c=first))
    blocks = told(path, "--actual", "actual", *(f"--prediction={name}" for name in "abc"), *EVERYTHING)
    tied, copied = (rows_of(under(blocks, f"{name} against a"))["Accuracy"] for name in "bc")
    assert tied[:2] == ("Too close to call", "0.0 points")
    assert re.fullmatch(r"−\d+\.\d to \+\d+\.\d", tied[2])
    assert copied[0] == "The same"
    assert "“a” and “c” are the same. They can't be told from “b”" in under(blocks, "Findings")[0].text


def test_a_rule_does_not_say_score_if_another_column_has_that_name(write, told):
    blocks = told(write(table(actual=ACTUAL, pd=WEAK, score=ROWS)), "--actual", "actual", "--prediction", "pd")
    assert rows_of(under(blocks, "Findings"))["Cutoff"] == ("pd ≥ 0.5",)
