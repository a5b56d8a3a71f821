"""A file's bytes, unpacked and turned into UTF-8, a block at a time."""

import codecs
import gzip
import io
import locale
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from core.problems import InputError
from core.progress import checkpoint
from core.reading import limits

BLOCK_BYTES = 4 << 20
ENCODING_SAMPLE_BYTES = 16 << 20
UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
# chardet knows these code pages by the name of a wider one.
_WIDER = {"cp936": "gb18030", "cp950": "big5hkscs"}


@contextmanager
def _unpacked(path: Path) -> Iterator[tuple[io.BufferedIOBase, io.BufferedIOBase]]:
    with path.open("rb") as packed:
        yield (gzip.GzipFile(fileobj=packed) if packed.peek(2).startswith(b"\x1f\x8b") else packed), packed


def _sample(path: Path) -> bytes:
    with _unpacked(path) as (stream, _):
        return stream.read(ENCODING_SAMPLE_BYTES)


def system_code_page() -> str:
    """What Excel on this machine saves text in. Only Windows has one, and elsewhere the Western one is likeliest."""
    own = locale.getencoding() if sys.platform == "win32" else ""
    return own if re.fullmatch("cp(874|9..|125.)", own) else "cp1252"


def encoding_of(path: Path) -> str:
    import chardet

    # A table has too few words to tell code pages apart: given several, chardet reads £ as Thai and è as č.
    page = _WIDER.get(system_code_page(), system_code_page())
    found = chardet.detect(
        _sample(path), max_bytes=ENCODING_SAMPLE_BYTES, include_encodings=(*UNICODE, page), no_match_encoding=page
    )["encoding"]
    if found is None:
        raise InputError(
            "it is not text, nor another kind of file that Sugarcube opens. Save the rows as CSV, Excel or Parquet."
        )
    return "utf-8" if found == "ascii" else codecs.lookup(found).name


def sample_text(path: Path, encoding: str) -> str:
    return _sample(path).decode(encoding, errors="replace")


def utf8_blocks(path: Path, encoding: str) -> Iterator[bytes]:
    """Every kind of line ending comes out as a line feed."""
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(f"“{encoding}” is not a known encoding. Try utf-8, utf-16 or cp1252.") from None
    size, free, unpacked = path.stat().st_size, limits.free_memory(), 0
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), translate=True)
    with _unpacked(path) as (stream, packed):
        while True:
            block = stream.read(BLOCK_BYTES)
            unpacked += len(block)
            share = packed.tell() / max(size, 1)
            # Packed files are judged by how they have unpacked so far, so that a refusal comes early.
            limits.check_size(unpacked / share if share > 0.02 or (stream is packed and share) else unpacked, free)
            checkpoint(share)
            if (
                encoding == "utf-8"
                and block
                and block.isascii()
                and b"\r" not in block
                and decoder.getstate() == (b"", 0)
            ):
                yield block  # Decoding and encoding would only copy it twice.
                continue
            try:
                text = decoder.decode(block, final=not block)
            except UnicodeError:
                raise InputError(
                    f"it has bytes that are not {encoding} text. Choose its encoding in the import options "
                    "(--encoding), or save it as UTF-8."
                ) from None
            yield (text.removeprefix("\ufeff") if unpacked == len(block) else text).encode(errors="replace")
            if not block:
                return
