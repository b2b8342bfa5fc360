"""Tables for tests. Runs under MicroPython too."""

from hlaska_core.table import Refused
from hlaska_core.table.table import Table, opening


class Lines:
    """A table's log, in memory."""

    def __init__(self, first):
        self.kept = [first]
        self.broken = False

    def lines(self):
        return iter(self.kept)

    def append(self, line):
        if self.broken:
            raise OSError(28)
        self.kept.append(line)


def table_of(game, players="AB", full=True, seed="seed", steps=()):
    log = Lines(opening(game, full, list(players), [0] * len(players), seed))
    table = Table(log)
    table.log = log
    play(table, *steps)
    return table


def play(table, *steps):
    for step in steps:
        table.do(list(step))
    return table.game


def refusal(action, *arguments):
    """The English reason for which `action` refuses."""
    try:
        action(*arguments)
    except Refused as refused:
        assert refused.text("cs") != refused.text("en")
        return refused.text("en")
    raise AssertionError("it was allowed")


def refused(table, *step):
    """The reason for which a step is refused, which must leave the log as it was."""
    before = len(table.log.kept)
    reason = refusal(table.do, list(step))
    assert len(table.log.kept) == before
    return reason
