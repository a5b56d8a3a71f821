"""How a saved analysis names its files, and which of them lie on another computer.

Windows signs in to a server as soon as a path on it is looked at, and anyone can write a saved analysis. So a path
is only taken apart as text here, and no file is touched until its server is known to be of the user's choosing.
A drive letter needs no such care: the user mapped it.
"""

import os.path
import re
from collections.abc import Collection, Iterable
from pathlib import PurePath

from core.problems import InputError
from core.shell import shell_line
from core.wording import listed

ALLOW_SERVER = "allow-server"


class UnknownServers(InputError):
    def __init__(self, analysis: str, servers: Collection[str]) -> None:
        self.servers = sorted(servers)
        flags = shell_line(word for server in self.servers for word in (f"--{ALLOW_SERVER}", server))
        super().__init__(
            f"{analysis} reads its data over the network, from {listed(self.servers)}. Connecting may sign you in "
            f"there, so allow it only if you know {'that computer' if len(servers) == 1 else 'them'} ({flags})."
        )


def _ordinary(path: str) -> str:
    """Without the prefix that Windows has for long paths."""
    return re.sub(r"^\\\\\?\\(?=[A-Za-z]:)", "", re.sub(r"(?i)^\\\\\?\\UNC(?=\\)", r"\\", path))


def server_of(path: PurePath | str) -> str | None:
    """The computer that a network path names. A device's path gives "?", "." or "", which no computer is called."""
    found = re.match(r"[\\/]{2}([^\\/]*)|\\(\?)\?\\", _ordinary(str(path)))
    return found and (found[2] or found[1]).lower()


def servers_of(paths: Iterable[PurePath | str]) -> set[str]:
    return {server for path in paths if (server := server_of(path))}


def written_path(path: PurePath, folder: PurePath) -> str:
    """Relative where it can be, so that the two can move together."""
    try:
        text = os.path.relpath(_ordinary(os.path.realpath(path)), _ordinary(os.path.realpath(folder)))
    except ValueError:  # On another drive, which keeps the letter that the user knows it by.
        text = _ordinary(os.path.abspath(path))  # noqa: PTH100 (it also removes "..")
    return text.replace(os.path.sep, "/")


def located_path(text: object, folder: PurePath) -> str:
    """The path that `written_path` stood for. A device is refused, as it could lead to any server."""
    if isinstance(text, str) and "\0" not in text:
        path = os.path.normpath(os.path.join(_ordinary(str(folder)), text))  # noqa: PTH118 (text, not a file)
        if path == _ordinary(path) and server_of(path) not in ("?", ".", ""):
            return path
    raise ValueError("Expected the path of a file")
