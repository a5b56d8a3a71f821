"""Text in an old code page can be read in several ways, so the user is shown which way it was."""

import re
from dataclasses import replace

from core.reading.table import Table
from core.wording import Advice, quoted


def with_word_shown(table: Table, text: str, is_guess: bool) -> Table:
    """With a note on the first word of `text` that another code page would read differently."""
    if not (letter := re.search(r"[^\0-\x7f\s]", text)):
        return table
    place = letter.start()
    before = re.split(r"\W", text[max(0, place - 20) : place])[-1]
    word = before + re.split(r'[\s,;|"]', text[place : place + 20])[0]
    note = f"This file isn't Unicode. Read in the encoding {table.settings.encoding}, it has {quoted(word)}."
    if not is_guess:
        return replace(table, notes=(note, *table.notes))
    return replace(table, doubts=(f"{note} {Advice.ENCODING} (--encoding).",))
