"""Finds what a command starts from, and carries out its flags."""

from argparse import Namespace
from functools import partial
from pathlib import Path

from core.analysis.analysis import Analysis
from core.analysis.flags import Flags, evaluated, fitted, goal_in
from core.analysis.forms import Given
from core.analysis.locations import servers_of
from core.analysis.migration import migrated
from core.analysis.saved import Saved, is_saved_analysis, read_saved
from core.analysis.source import Source, load
from core.analysis.study import Study
from core.analysis.style_choices import WORDS
from core.cli.questions import carried_out
from core.problems import InputError
from core.reading.files import Reader, read_table
from core.shell import spelled_flag
from core.wording import listed, quoted
from core.words import use_words


def _chosen_servers(call: Namespace) -> set[str]:
    """Naming a file on a server chooses that server, as does naming one on a drive that is mapped to it."""
    named = [*filter(None, [call.file]), *call.saved_with]
    return servers_of([*named, *map(Path.resolve, named)]) | {name.lower() for name in call.allow_server}


def _from_saved(call: Namespace) -> tuple[Analysis, Study | None]:
    """Also gives a study that can be reused, if the analysis had to be carried out to be read."""
    saved, earlier = read_saved(call.analysis, _chosen_servers(call)), None
    if not isinstance(saved, Saved):
        nearby = [*filter(None, [call.file]), *map(Path, call.flags.get("outcomes", ()))]
        saved, earlier = migrated(saved, call.saved_with, nearby)
    if call.file is None and not saved.analysis.file.exists():
        raise InputError(
            f"{saved.analysis.file.name} is no longer where {call.analysis.name} expects it. "
            f"Say where it is: sugarcube evaluate FILE {spelled_flag('--analysis', str(call.analysis))}"
        )
    return saved.for_data(call.file), earlier


def _evaluated(start: Analysis, flags: Flags, read: Reader, earlier: Study | None = None) -> Study:
    """The file is read once, however many questions it raises."""
    _take_up_words(start, flags)
    last: Source | None = None

    def load_again(analysis: Analysis, known: Source | None) -> Source:
        nonlocal last
        last = load(analysis, last or known, read)
        return last

    try:
        return carried_out(partial(evaluated, start, earlier=earlier, load=load_again), flags)
    except InputError as error:
        if last and len(sheets := last.file.sheets) > 1 and not last.reading.sheet:
            sheet = last.file.settings.sheet
            others = listed([name for name in sheets if name != sheet], joiner="or")
            error.args = (f"This is about the sheet {quoted(str(sheet))}. For {others}, give --sheet.\n{error}",)
        raise


def _take_up_words(start: Analysis, flags: Flags) -> None:
    """Before any work, so that a refusal is in those words too."""
    typed = flags.get(WORDS.flag)
    use_words(WORDS.form.parse(Given("--words", typed, None, None)) if typed else start.looks.words)


def requested(call: Namespace, read: Reader = read_table) -> Study:
    """From here on, the study's words are in use."""
    if call.command == "fit":
        _take_up_words(Analysis(call.file), call.flags)
        return carried_out(partial(fitted, Analysis(call.file)), call.flags)
    goal_in(call.flags)  # A wrong call is refused before a large file is read.
    if call.analysis is None and call.file and is_saved_analysis(call.file):
        call.analysis, call.file = call.file, None
    if call.analysis:
        start, earlier = _from_saved(call)
        return _evaluated(start, call.flags, read, earlier)
    if call.file is None:
        raise InputError("Name the FILE to evaluate, or a saved analysis with --analysis.")
    return _evaluated(Analysis(call.file), call.flags, read)
