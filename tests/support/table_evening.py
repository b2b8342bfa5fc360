"""Whole table games as people play them: by taps and keys, reading the screen as they go.

The scripts start on table mode's first screen and suit any box, through `Hands`.
"""

from hlaska.table.shared_box import SharedBox
from hlaska_node.screens.render import fits

SOVA, LISKA, JEZEVEC = 1, 2, 3


class Clock:
    """The table's clock, which moves only when a test moves it."""

    ms = 0

    def __call__(self):
        return self.ms


class DemoControls:
    def keys(self, keys):
        for key in keys.split():
            self.press(key)
        return self

    def see(self, *expected):
        shown = self.read()
        for words in expected:
            assert words in shown, shown
        return self


class VirtualHands(DemoControls):
    """Plays on an English and a Czech virtual box at once, and keeps every screen of both."""

    def __init__(self, folder):
        self.folder, self.now_ms, self.screens = folder, 0, []
        self.cut_power()

    def cut_power(self):
        self.boxes = [
            SharedBox(self.folder / language, language, lambda: self.now_ms, bytes)
            for language in ("en", "cs")
        ]
        self.box = self.boxes[0]
        self._look()

    def press(self, key):
        for box in self.boxes:
            box.press("hand", key)
        self._look()

    def tap(self, card):
        for box in self.boxes:
            box.tap("hand", card)
        self._look()
        return self

    def read(self):
        return "\n".join(self.box.screen("hand").text())

    def _look(self):
        self.screens += [box.screen("hand") for box in self.boxes]

    def cut_short(self):
        return sorted({tuple(screen.text()) for screen in self.screens if not fits(screen)})


def play_soumrak(controls):
    controls.see("Table games").keys("1").see("Who plays?")
    controls.tap(SOVA).tap(LISKA).tap(JEZEVEC).keys("ok").see("Starting mana")
    controls.keys("6 2 ok").see("Set-up", "4 places").keys("ok").see("1/3 Scouting").keys("ok")

    controls.see("1/3 Sova").keys("1 1 2 ok").see("Liška").keys("1 1 3 ok").see("Jezevec").keys("6")
    controls.keys("2").see("Liška").keys("4 2").see("Sova").keys("2").see("once a round").keys("ok")
    controls.keys("1 3 3 ok").see("Witches left: 2.").keys("ok 1 3 2 ok 6 6")
    controls.see("Is the mana right?").keys("2 menu 4 ok").see("Liška: 4").keys("ok")
    controls.see("Region 1").tap(JEZEVEC).see("No witch there").keys("ok")
    controls.tap(SOVA).keys("3 ok").see("✓ Sova", "2 Liška")
    controls.cut_power()
    controls.see("✓ Sova", "2 Liška").tap(LISKA).keys("5 ok").see("you have 4").keys("ok")
    controls.tap(LISKA).keys("1 ok").see("Won: Sova", "Sova 2+3=5 (5)", "Liška 3+1=4 (3)")
    controls.keys("ok").see("Region 3").tap(SOVA).keys("ok").see("Won: Sova")
    controls.keys("ok").see("Round end").keys("ok ok")

    controls.see("2/3 Liška").keys("1 2 1 ok 1 2 4 ok 3 5 6 6 6 ok").see("Region 2")
    controls.tap(JEZEVEC).keys("ok 2 3 ok").see("Won: Liška", "1+3=4", "4+0=4")
    controls.keys("menu 1 3 3 1 ok").see("Won: Jezevec", "4+0+1=5").keys("ok ok ok")

    controls.see("3/3 Jezevec").keys("6 back").see("Undo this?", "Jezevec: pass").keys("ok")
    controls.see("3/3 Jezevec ←1").keys("6 6 6 ok").see("Round end").keys("ok").see("Final scoring")
    controls.keys("1 1 3 ok 2 ok 1 ok 1 3 ok ok 1 ok 1 4 ok ok 2 ok 2 1 ok 2 3 ok")
    controls.keys("3 6 1 ok 4 menu menu 2 ok").see("Sova: 44").keys("back")
    controls.keys("3 1 6 ok ok 2 ok 2 2 ok back").see("Jezevec: 12").keys("ok")
    controls.see("Won: Sova", "Sova 44\nJezevec 12\nLiška 0")


def play_heroscape(controls):
    controls.see("Table games").keys("3").tap(SOVA).tap(LISKA).keys("ok")
    controls.see("Points limit").keys("2 ok").see("Rounds").keys("3 ok 2").see("Who starts?").keys(
        "2"
    )

    controls.see("Sova picks").keys("1 6 4 ok 1 ok 5 ok").see("A100").keys("ok")
    controls.see("Liška picks").keys("1 6 1 ok 3 3 ok ok").see("Liška picks", "70/200").keys("2 2")
    controls.see("Sova picks").keys("2 1").see("Only one copy").keys("ok 2 2")
    controls.see("Liška picks").keys("2 2").see("Points left: 60.").keys("ok 1 6 ok 1 ok 2 ok ok")
    controls.see("Sova picks").keys("3")

    controls.see("1/3 Markers").tap(SOVA).keys("1 2 1 2").see("* * * *").keys("ok").see("✓ Sova")
    controls.tap(LISKA).keys("1 2 1 1 ok").see("Initiative").keys("1 6 ok 6 ok").see("Tie: Sova")
    controls.keys("1 6 6 6 ok 3 ok").see("Sova starts", "6→18").keys("ok").see("Sova", "1: A100")
    controls.keys("2 2 3 ok 1 ok").see("Wounds\n2", "skulls 3, shields 1")
    controls.cut_power()
    controls.see("Wounds\n2").keys("ok").tap(SOVA).see("1: A100\n2: B70\n3: A100\nX: B70")
    controls.keys("ok ok").see("Liška", "1: B70 ×3")
    controls.keys("1 1 3 ok 4 ok 2").see("4:4").keys("ok")
    rolled = controls.read().split("\n")[1:3]
    controls.keys("back ok 1 1 3 ok 4 ok 2 ok").see("again!", *rolled)
    controls.keys("1 back 2 ok" if rolled[0] != "0" else "1 2 ok").see("Wounds", "\n2\n").keys(
        "ok ok"
    )
    controls.see("Sova", "2: B70").keys("3 ok 1 1 ok ok").see("×2")
    controls.keys("ok").see("Liška loses turn 2", "3: A100").keys("ok ok")
    controls.see("Round end", "Sova 170", "Liška 140").keys("ok")

    controls.see("2/3 Markers").tap(LISKA).keys("2").see("That army is dead.").keys("ok")
    controls.keys("2 1 1 1 1 ok").tap(SOVA).keys("1 1 1 1 ok ok").see("starts").keys("ok")
    if "Liška" in controls.read().split("\n")[0]:
        controls.keys("ok")
    for _ in range(6):
        controls.keys("2 1 1 ok ok ok")
    controls.see("Won: Sova", "Sova 170\nLiška 0")
