"""The example game at HQ alone: no boxes, and a clock that each step sets."""

from contextlib import closing, contextmanager

from hlaska_server.game.entry import Refused
from hlaska_server.hq import Hq
from hlaska_server.playing import todo
from hlaska_server.playing.task import Situation
from hlaska_server.setup import example, patches
from hlaska_server.storage import folder
from support.game import at


class PaperGame:
    def __init__(self, path):
        self.now = at("9:00")
        self.hq = Hq(path, lambda: self.now * 1000, durable=False)

    def play(self, steps, **more):
        """Steps are "HH:MM [VERB SITE [PLAYER] [FIELD=VALUE]…]", with commas between.

        Gives the last one's event, or the reason why it was refused.
        """
        outcome = None
        for step in steps.split(","):
            assert not isinstance(outcome, str), f"the step before {step} was refused: {outcome}"
            time, *words = step.split()
            self.now = at(time)
            fields = dict(word.split("=") for word in words if "=" in word)
            if "at" in fields:
                fields["at"] = at(fields["at"])
            if words:
                outcome = self._enter([word for word in words if "=" not in word], fields | more)
        return outcome

    def _enter(self, words, fields):
        try:
            return self.hq.enter(*words, **fields)
        except Refused as refused:
            return refused.refusal.reason

    def tasks(self):
        return [task["kind"] for task in todo.tasks(Situation(self.hq, self.hq.state(), "en"))]


@contextmanager
def paper_game(path, patch=None):
    folder.create(path, patches.applied(example.example(), patch or {}))
    game = PaperGame(path)
    with closing(game.hq):
        yield game
