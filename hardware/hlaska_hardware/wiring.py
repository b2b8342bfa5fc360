"""WireViz sheets as pictures, drawn by the Graphviz inside the pygraphviz wheel."""

import pygraphviz
from wireviz import wireviz

_JOINT_COLOURS = {"3V3": "#d81e1e", "GND": "#000000"}
_OTHER_COLOURS = ("#1565c0", "#2e9d32", "#e07b00", "#8e24aa", "#00979d", "#8d5524")


def diagram(source: str) -> bytes:
    harness = wireviz.parse(source, return_types="harness")
    for connector in harness.connectors.values():
        connector.show_pincount = False
    for cable in harness.cables.values():
        cable.show_wirecount = False
    graph = pygraphviz.AGraph(string=harness.graph.source)
    graph.graph_attr.update(ranksep="1.3", nodesep="0.45")
    drawn, joints = set(), 0
    for edge in graph.edges():
        ends = (edge[0], edge.attr["tailport"], edge[1], edge.attr["headport"])
        # WireViz draws a wire again for each pin that it feeds, and all solder joints alike.
        if ends in drawn:
            edge.attr["style"] = "invis"
        elif edge.attr["style"] == "dashed":
            labels = harness.connectors[edge[0]].pinlabels
            label = labels[int(ends[1].strip("pr:e")) - 1] if labels else ""
            joints += label not in _JOINT_COLOURS
            colour = _JOINT_COLOURS.get(label, _OTHER_COLOURS[joints % len(_OTHER_COLOURS)])
            edge.attr.update(color=colour, style="solid", penwidth="1.5")
        drawn.add(ends)
    return bytes(graph.draw(format="svg", prog="dot"))
