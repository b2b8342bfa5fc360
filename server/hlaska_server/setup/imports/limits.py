"""How much an import takes. Each limit is far above what a game needs."""

from hlaska_server.texts.problem import Problem

MB = 1_000_000
LIST_BYTES = 20 * MB
MAP_BYTES = 150 * MB
UNPACKED_BYTES = 200 * MB
UNPACKED_XML_BYTES = 40 * MB
ARCHIVE_FILES = 2_000
XML_TAGS = 1_000_000
ROWS = 20_000
COLUMNS = 200
PIXELS = 100_000_000
# A JPEG can be decoded at an eighth of its size, which admits a state orthophoto sheet.
JPEG_PIXELS = 400_000_000
NAME_LETTERS = 60
QUEST_LETTERS = 2_000


def check_size(size: int, most: int) -> None:
    if size > most:
        raise Problem("import.too_large", most=most // MB)
    if not size:
        raise Problem("import.empty")


def check_rows(count: int) -> None:
    if count > ROWS:
        raise Problem("import.too_many_rows", rows=ROWS)
