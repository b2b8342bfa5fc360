"""Opens XLSX and KMZ, which are both ZIP files, in memory and within the limits."""

import io
import zipfile
import zlib

from hlaska_server.setup.imports import limits
from hlaska_server.texts.problem import Problem

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)


def is_archive(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def damaged() -> Problem:
    return Problem("import.damaged")


class Archive:
    def __init__(self, data: bytes) -> None:
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _DAMAGE:
            raise damaged() from None
        files = self._zip.infolist()
        if len(files) > limits.ARCHIVE_FILES:
            raise Problem("import.too_many_files", archive_files=limits.ARCHIVE_FILES)
        # zipfile stops at the declared size, but only deflate lets it do so step by step.
        if any(f.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for f in files):
            raise damaged()
        markup = [f for f in files if f.filename.lower().endswith((".xml", ".kml", ".rels"))]
        for some, most in ((files, limits.UNPACKED_BYTES), (markup, limits.UNPACKED_XML_BYTES)):
            if sum(file.file_size for file in some) > most:
                raise Problem("import.unpacks_too_large", most=most // limits.MB)
        self.names = [f.filename for f in files if not f.filename.startswith("__MACOSX/")]

    def kml_names(self) -> list[str]:
        return [name for name in self.names if name.lower().endswith(".kml")]

    def read(self, name: str) -> bytes:
        try:
            with self._zip.open(name) as file:
                return file.read(self._zip.getinfo(name).file_size)
        except _DAMAGE:
            raise damaged() from None
