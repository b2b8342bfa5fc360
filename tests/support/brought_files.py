"""Small files of the kinds that organisers bring."""

import io
import zipfile

import openpyxl
from PIL import Image

NATIONS = {
    "elves": ["Elfové", "Elves"],
    "dwarves": ["Trpaslíci", "Dwarves"],
    "humans": ["Lidé", "Humans"],
    "arnor": ["Nový Arnor", "New Arnor"],
}
RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


def quartered(size=(200, 100), format="PNG", **options):
    """Red and green above, blue and white below."""
    picture = Image.new("RGB", (2, 2))
    picture.putdata([RED, GREEN, BLUE, WHITE])
    file = io.BytesIO()
    picture.resize(size, Image.Resampling.NEAREST).save(file, format, **options)
    return file.getvalue()
