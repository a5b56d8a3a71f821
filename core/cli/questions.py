"""Carries out a command's flags, and names all that it still needs in one message."""

from collections.abc import Callable, Sequence
from itertools import groupby

from core.analysis.asking import Answer, best_guesses, guessed_through
from core.analysis.command import spelled_flags
from core.analysis.flags import CUTOFF_FLAGS, Flags
from core.analysis.study import Study
from core.problems import InputError, Question, Topic
from core.roles.roles import NO_COLUMN
from core.shell import is_powershell, shell_line
from core.wording import listed

_MOST_LISTED = 12
# These raise no question, and a search can be slow.
_ABOUT_THE_CUTOFF = (*CUTOFF_FLAGS, "require", "confidence")


def _with_answers(flags: Flags, answers: Sequence[Answer]) -> Flags:
    merged = {flag: list(texts) for flag, texts in flags.items()}
    for flag, texts in (answer.flag for answer in answers):
        merged.setdefault(flag, []).extend(texts)
    return merged


def _how_to_answer(answer: Answer) -> str:
    question = answer.question
    flag, options = question.topic.value, listed(filter(None, question.options), _MOST_LISTED, "or")
    if question.topic is Topic.DIRECTION:
        return f"Give {flag} COL or --higher-is-positive-for COL{' for each' * (len(question.subjects) > 1)}."
    if question.topic is Topic.MISSING:
        if_so, if_not = (shell_line([f"{one}={answer.subject}"]) for one in (flag, "--not-missing"))
        return f"Give {if_so} if so, or else {if_not}."
    if question.subjects:
        subjects = listed(question.subjects, _MOST_LISTED)
        return f"Give {flag} {answer.choice.form.metavar} for each of {subjects}, with {options}."
    or_none = f", or {flag}= for none" * (NO_COLUMN in question.options)
    return f"Give {flag} with {options}{or_none}."


def questions_text(answers: Sequence[Answer], result: Study | InputError | None = None) -> str:
    """`result` is what the best guesses lead to."""
    firsts = [next(group) for _, group in groupby(answers, lambda answer: answer.question)]
    lines = [f"{answer.question} {_how_to_answer(answer)}" for answer in firsts]
    if len(lines) > 1:
        lines = [f"The file leaves {len(lines)} questions open.", *(f"- {line}" for line in lines)]
    topics = {answer.topic for answer in answers}
    higher_is_assumed = isinstance(result, Study) and result.scored and not result.model.columns.lower_is_positive
    if higher_is_assumed and Topic.POSITIVE in topics and Topic.DIRECTION not in topics:
        lines.append(f"If low scores point to the class that you look for, also give {Topic.DIRECTION} COL.")
    if isinstance(result, InputError):
        lines.append(f"The best guess is not enough: {result}")
    add = f"{' in PowerShell' * is_powershell()}, add: {spelled_flags(_with_answers({}, answers))}"
    if toss_ups := [answer.topic.value for answer in firsts if answer.question.is_toss_up]:
        lines.append(f"The file gives no hint for {' or '.join(toss_ups)}. For example{add}")
    else:
        lines.append(f"To go with the best guess{add}")
    return "\n".join(lines)


def carried_out(carry_out: Callable[[Flags], Study], flags: Flags) -> Study:
    """The flags that it suggests have been tried, in the very way that a second call would take them."""
    try:
        return carry_out(flags)
    except Question as question:
        guesses = best_guesses(question)
    flags = {flag: texts for flag, texts in flags.items() if flag not in _ABOUT_THE_CUTOFF}
    raise InputError(questions_text(*guessed_through(lambda given: carry_out(_with_answers(flags, given)), guesses)))
