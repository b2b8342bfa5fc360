"""What the log once held and holds no more. It is itself a row of the log."""

from typing import Any, NamedTuple

from hlaska_server.setup.model import Setup
from hlaska_server.texts import Text
from hlaska_server.texts.times import when

KIND = "loss"
_GAPS_NAMED = 4


class Gap(NamedTuple):
    first: int  # the ids of the rows
    last: int
    since: int  # they were stored between these times
    until: int


class Loss(NamedTuple):
    gaps: list[Gap]
    kept_in: str = ""  # the folder with the damaged log, after a salvage

    @classmethod
    def read(cls, data: dict[str, Any]) -> "Loss":
        return cls([Gap(*gap) for gap in data["gaps"]], data["kept_in"])

    def cause(self) -> Text:
        if self.kept_in:
            return Text("storage.loss.salvaged", folder=self.kept_in)
        return Text("storage.loss.cut_short")

    def extent(self, setup: Setup, language: str) -> Text:
        if not self.gaps:
            return Text("storage.loss.nothing")
        spans = [(gap.since, gap.until) for gap in self.gaps]
        if len(spans) > _GAPS_NAMED:
            spans[_GAPS_NAMED - 1 :] = [(spans[_GAPS_NAMED - 1][0], spans[-1][1])]
        times = dict.fromkeys(
            " – ".join(dict.fromkeys(when(setup.iso(at), None, language) for at in span))
            for span in spans
        )
        count = sum(gap.last - gap.first + 1 for gap in self.gaps)
        return Text("storage.loss.gone", n=count, times=", ".join(times))
