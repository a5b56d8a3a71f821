"""Spells a command for this system's shell: PowerShell on Windows, and bash or zsh elsewhere."""

import re
import shlex
import sys
from collections.abc import Iterable

# PowerShell reads a word such as 1kb or -a.b as something else, so few go without quotes.
_PLAIN_IN_POWERSHELL = re.compile(r"\d+(\.\d+)?|--[a-z-]+(=[\w=-]*)?|[^\W\d][\w.:=/\\-]*")
# It takes typographic quotes for straight ones.
_SINGLE_QUOTE = re.compile("['‘’‚‛]")
_SPECIAL_IN_DOUBLE_QUOTES = re.compile('["“”„$`]')


def is_powershell() -> bool:
    return sys.platform == "win32"


def shell_name() -> str:
    return "PowerShell" if is_powershell() else "bash or zsh"


def _powershell_string(text: str) -> str:
    """Double quotes come first, as they also work in the Command Prompt. A line break is spelled, to keep one line."""
    if text.isprintable() and _SPECIAL_IN_DOUBLE_QUOTES.search(text):
        return "'" + _SINGLE_QUOTE.sub(r"\g<0>\g<0>", text) + "'"
    escaped = _SPECIAL_IN_DOUBLE_QUOTES.sub(r"`\g<0>", text)
    spelled = (one if one.isprintable() or ord(one) > 0xFFFF else f"$([char]{ord(one)})" for one in escaped)
    return f'"{"".join(spelled)}"'


def _for_powershell(word: str) -> str:
    """Before 7.3, PowerShell hands a word to a program without escaping it (see its manual, about_Parsing).

    That spoils an empty word, a double quote, and a last backslash in a word with spaces. No one spelling of those
    suits both old and new, so the command picks between two.
    """
    if _PLAIN_IN_POWERSHELL.fullmatch(word):
        return word
    if not re.search(r'\A\Z|"|\s.*\\\Z', word, re.DOTALL):
        return _powershell_string(word)
    escaped = '"' + re.sub(r'\\+(?="|\Z)', r"\g<0>\g<0>", word).replace('"', '""') + '"'
    new, old = _powershell_string(word), _powershell_string(escaped)
    return f"$(if ($PSNativeCommandArgumentPassing -in 'Standard','Windows') {{{new}}} else {{{old}}})"


def _for_bash(word: str) -> str:
    """zsh takes a bare =name for the path of a program."""
    quoted = shlex.quote(word)
    return f"'{quoted}'" if quoted.startswith("=") else quoted


def shell_line(words: Iterable[str]) -> str:
    return " ".join(map(_for_powershell if is_powershell() else _for_bash, words))


def shell_lines(words: Iterable[str], width: int) -> str:
    """For paper, where a line that wraps by itself can't be copied. Lines break before a flag."""
    parts: list[list[str]] = [[]]
    for word in words:
        parts += [[]] * word.startswith("--")
        parts[-1].append(word)
    lines = [shell_line(parts[0])]
    for part in map(shell_line, parts[1:]):
        lines[-1:] = [f"{lines[-1]} {part}"] if len(lines[-1]) + len(part) < width - 4 else [lines[-1], part]
    return (" `\n  " if is_powershell() else " \\\n  ").join(lines)


def flag_words(flag: str, text: str) -> list[str]:
    """An empty value, or one that looks like a flag, is joined to its own."""
    return [flag, text] if text and not text.startswith("-") else [f"{flag}={text}"]


def spelled_flag(flag: str, text: str) -> str:
    """A flag with its value, ready to paste."""
    return shell_line(flag_words(flag, text))
