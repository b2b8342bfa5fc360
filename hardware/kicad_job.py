"""What only KiCad can do. Runs under the system's Python, the only one that has `pcbnew`.

kicad_job.py check BOARD         the design-rule check; exit 1 on any finding
kicad_job.py finish BOARD DIR    fill the pour, check, and plot Gerber, drill and SVG files
"""

import re
import sys
import tempfile
from pathlib import Path

import pcbnew

_LAYERS = ("F_Cu", "B_Cu", "F_Mask", "B_Mask", "F_SilkS", "B_SilkS", "Edge_Cuts")


def check(path: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "report.txt")
        pcbnew.WriteDRCReport(pcbnew.LoadBoard(path), str(file), pcbnew.EDA_UNITS_MILLIMETRES, True)
        report = file.read_text(encoding="utf-8")
    # Violations (warnings among them), unconnected pads and footprint errors.
    counts = re.findall(r"\*\* Found (\d+) (.+) \*\*", report)
    if len(counts) != 3 or any(int(count) for count, _ in counts):
        sys.exit(report)
    print("Design-rule check:", ", ".join(" ".join(count) for count in counts))


def finish(path: str, folder: str) -> None:
    board = pcbnew.LoadBoard(path)
    pcbnew.ZONE_FILLER(board).Fill(board.Zones())
    pcbnew.SaveBoard(path, board)
    check(path)
    board = pcbnew.LoadBoard(path)
    plotter = pcbnew.PLOT_CONTROLLER(board)
    options = plotter.GetPlotOptions()
    options.SetOutputDirectory(folder)
    options.SetPlotFrameRef(False)
    options.SetUseGerberProtelExtensions(True)
    options.SetCreateGerberJobFile(False)
    options.SetExcludeEdgeLayer(True)
    options.SetDrillMarksType(options.NO_DRILL_SHAPE)
    for kind in (pcbnew.PLOT_FORMAT_GERBER, pcbnew.PLOT_FORMAT_SVG):
        for layer in _LAYERS:
            plotter.SetLayer(getattr(pcbnew, layer))
            plotter.OpenPlotfile(layer, kind, layer)
            plotter.PlotLayer()
    plotter.ClosePlot()
    drills = pcbnew.EXCELLON_WRITER(board)
    drills.SetFormat(True)
    drills.SetOptions(False, False, pcbnew.wxPoint(0, 0), False)
    drills.CreateDrillandMapFilesSet(folder, True, False)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["check", board_path]:
            check(board_path)
        case ["finish", board_path, plots]:
            finish(board_path, plots)
        case _:
            sys.exit(__doc__)
