"""How much an import takes. Each limit is far above what a game needs."""

from hlaska_server.setup.imports.messages import BadInput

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
        raise BadInput(
            f"the file is larger than the limit of {most // MB} MB",
            f"soubor je větší než povolených {most // MB} MB",
        )
    if not size:
        raise BadInput("the file is empty", "soubor je prázdný")


def check_rows(count: int) -> None:
    if count > ROWS:
        raise BadInput(
            f"the file has more than the limit of {ROWS} rows or points",
            f"soubor má víc než povolených {ROWS} řádků nebo bodů",
        )
