"""Regenerate every drawing, board file, mesh and picture in this folder from its text source.

uv run --group hardware python hardware/make.py [board] [schematic] [wiring] [case] [paper]
"""

import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from PIL import Image

from hlaska_hardware import carrier, case, meshes, paper, schematic, views, wiring

HERE = Path(__file__).resolve().parent
KICAD_PYTHON = "/usr/bin/python3"
_DATED_LINE = re.compile(r"^.*(CreationDate| date ).*\n", re.MULTILINE)


def _save(name: str, image: Image.Image) -> None:
    image.quantize(128, Image.Quantize.FASTOCTREE).save(
        HERE / f"pictures/{name}.png", optimize=True
    )


def make_board() -> None:
    with tempfile.TemporaryDirectory() as folder:
        board, plots = Path(folder, "carrier.kicad_pcb"), Path(folder, "plots")
        board.write_text(carrier.board_text(), encoding="utf-8")
        shutil.copy(HERE / "board/carrier.kicad_pro", folder)
        job = [KICAD_PYTHON, str(HERE / "kicad_job.py"), "finish", str(board), str(plots)]
        if not Path(KICAD_PYTHON).exists() or subprocess.run(job).returncode:
            sys.exit("The board was not made. It needs KiCad 6 and a clean design-rule check.")
        shutil.copy(board, HERE / "board")
        with zipfile.ZipFile(HERE / "board/carrier-gerbers.zip", "w") as archive:
            for file in sorted(plots.iterdir()):
                if file.suffix != ".svg":
                    text = _DATED_LINE.sub("", file.read_text(encoding="utf-8"))
                    entry = zipfile.ZipInfo(file.name)  # dated 1980, whenever it is made
                    entry.external_attr = 0o644 << 16
                    archive.writestr(entry, text, zipfile.ZIP_DEFLATED)
        _save("carrier", views.carrier_picture(plots))


def make_schematic() -> None:
    (HERE / "board/schematic.svg").write_bytes(schematic.schematic())


def make_wiring() -> None:
    for source in sorted(HERE.glob("wiring/*.yml")):
        source.with_suffix(".svg").write_bytes(wiring.diagram(source.read_text(encoding="utf-8")))


def make_case() -> None:
    for name, solid in case.printed().items():
        (HERE / f"case/{name}.stl").write_bytes(meshes.stl(case.on_the_bed(name, solid)))
    for name, image in views.case_pictures().items():
        _save(name, image)


def make_paper() -> None:
    (HERE / "paper/fit-check.pdf").write_bytes(paper.fit_check())
    (HERE / "paper/bought-box.pdf").write_bytes(paper.bought_box())


STEPS = {
    "board": make_board,
    "schematic": make_schematic,
    "wiring": make_wiring,
    "case": make_case,
    "paper": make_paper,
}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(STEPS):
        sys.exit(__doc__)
    for output in ("case", "paper", "pictures"):
        (HERE / output).mkdir(exist_ok=True)
    for step in sys.argv[1:] or STEPS:
        print("Making the", step, flush=True)
        STEPS[step]()
