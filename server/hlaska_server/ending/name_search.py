"""Finds children's names in text, and in the files that have gathered in a game folder."""

import io
import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Collection, Iterator
from html import escape
from json import dumps
from pathlib import Path
from typing import NamedTuple

from hlaska_core import records
from hlaska_core.wire import put_varint
from hlaska_server.storage import database, keys, lock, log, newest_row, old_keys
from hlaska_server.storage.folder import JOURNALS

VIRTUAL_BOXES = "virtual-boxes"
# HQ's own files. They hold no name, or, like the log, are cleaned and not deleted.
_OWN = (
    *(log.FILE + ending for ending in ("", database.WAL, database.SHM, newest_row.ENDING)),
    *(keys.FILE, old_keys.FILE, lock.NOTE, "invites.json", "demo.json"),
)
_MOST_BYTES = 256 << 20
_ZIP_DEPTH = 3  # a backup holds an export, which is a zip itself
_SURE_LETTERS = 6  # a shorter name turns up by chance in any large picture
_ACCENTS = re.compile("[\u0300-\u036f]")


def _plain(text: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFD", text)).lower()


class Names:
    """Matches whole words, in any case, with or without accents, and as JSON or XML spell them."""

    def __init__(self, names: Collection[str]) -> None:
        spellings = {
            _plain(spelling)
            for name in names
            for spelling in (name, dumps(name)[1:-1], escape(name, False), "-".join(name.split()))
        }
        self._spellings = sorted(filter(None, spellings), key=len, reverse=True)

    def _patterns(self, text: str, least: int = 0) -> Iterator[str]:
        for name in self._spellings:
            if name in text:
                word = rf"(?<![^\W_]){re.escape(name)}(?![^\W_])"
                yield word if len(name) >= least else f'"{re.escape(name)}"'

    def are_in(self, text: str, binary: bool = False) -> bool:
        text = _plain(text)
        patterns = self._patterns(text, _SURE_LETTERS * binary)
        return any(re.search(pattern, text) for pattern in patterns)

    def taken_from(self, text: str) -> str:
        """With "…" in place of each."""
        letters = list(unicodedata.normalize("NFC", text))
        plain = "".join(_plain(letter)[:1] or " " for letter in letters)
        for pattern in self._patterns(plain):
            for match in re.finditer(pattern, plain):
                letters[match.start() : match.end()] = ["…"] + [""] * (len(match[0]) - 1)
        return "".join(letters)


class FoundFiles(NamedTuple):
    named: list[Path]  # files that hold a name
    unread: list[Path]  # pictures, PDFs and the like, which a person must look at


def _holds(data: bytes, names: Names, depth: int = _ZIP_DEPTH) -> bool | None:
    """None if there is no telling."""
    if data.startswith(b"PK\x03\x04") and depth:
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                if sum(member.file_size for member in archive.infolist()) > _MOST_BYTES:
                    return None
                found = {
                    names.are_in(name) or _holds(archive.read(name), names, depth - 1)
                    for name in archive.namelist()
                }
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, NotImplementedError):
            return None
        return True if True in found else None if None in found else False
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return names.are_in(data.decode("utf-16", "replace"))
    binary = b"\0" in data or data.startswith(b"%PDF")
    encodings = ("utf-8", "cp1250", "utf-16-le") if binary else ("utf-8", "cp1250")
    if any(names.are_in(data.decode(each, "replace"), binary) for each in encodings):
        return True
    return None if binary else False


def _as_journalled(message: str) -> bytes:
    packed = bytearray()
    for letter in records.pack_text(message):
        put_varint(packed, letter)
    return bytes(packed)


def _files(folder: Path) -> list[Path]:
    """A link's target is elsewhere, and not ours to delete."""
    paths = (Path(top, name) for top, _, names in os.walk(folder) for name in names)
    return sorted(path for path in paths if path.is_file() and not path.is_symlink())


def find(folder: Path, names: Names, messages: Collection[str], pictures: set[str]) -> FoundFiles:
    """`messages` were sent to boxes, whose journals keep them. `pictures` are the map's."""
    packed = [form for text in messages for form in (_as_journalled(text), text.encode())]
    named, unread = set[Path](), []
    for path in _files(folder):
        parts = path.relative_to(folder).parts
        is_map = parts[0] == "map" and (path.name in pictures or path.suffix == ".webp")
        if is_map or (len(parts) == 1 and (path.name in _OWN or path.suffix == ".lock")):
            continue
        data = path.read_bytes() if path.stat().st_size <= _MOST_BYTES else b"\0"
        if parts[0] in (JOURNALS, VIRTUAL_BOXES):
            if any(each in data for each in packed) or _holds(data, names):
                # Half of a virtual box's flash would not start.
                named.update(_files(path.parent) if parts[0] == VIRTUAL_BOXES else [path])
        elif holds := names.are_in(str(Path(*parts).with_suffix(""))) or _holds(data, names):
            named.add(path)
        elif holds is None:
            unread.append(path)
    return FoundFiles(sorted(named), unread)
