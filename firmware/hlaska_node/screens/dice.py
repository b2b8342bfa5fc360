"""The dice keys: attack, OK, defence, OK, then real faces or OK. Nothing is recorded or sent."""

from hlaska_core import dice, schedule
from hlaska_node.screens.pages import Page
from hlaska_node.screens.screen import Screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hlaska_node.box import Box

_ATTACK = 0
_DEFENCE = 1
_FACES = 2
_MOST = 99
_FACES_SHOWN = 5  # more are shown as their sum


class Dice(Page):
    """MENU adds the monsters' bonus to the attack; later it adds the die of a first-round shot."""

    timeout_ms = 120_000  # a round of a fight passes between two rolls

    def __init__(self, box: "Box") -> None:
        super().__init__(box)
        self._clear()

    def _clear(self) -> None:
        self._step = _ATTACK
        self._numbers = [0, 0]
        self._threat: int | None = None
        self._shot = False
        self._faces: list[int] = []

    def _left(self) -> int:
        return dice.dice_left(self._faces, dice.dice_for(self._shot))

    def _threat_now(self, now_ms: int) -> int:
        box = self.box
        return schedule.threat_at(box.ledger.settings, box.now(now_ms)) if box.time.known else 0

    def key(self, now_ms: int, key: str) -> None:
        step, numbers, faces = self._step, self._numbers, self._faces
        if key == "menu" and step == _ATTACK:
            self._threat = self._threat_now(now_ms) if self._threat is None else None
        elif key == "menu":
            self._shot = not self._shot
            while self._left() < 0 or (not self._left() and faces[-1] == 6):
                faces.pop()
        elif key == "back":
            if faces:
                faces.pop()
            elif step != _FACES and numbers[step]:
                numbers[step] = 0
            elif step != _ATTACK:
                self._step -= 1
            else:
                super().key(now_ms, key)
        elif step != _FACES and key == "ok":
            self._step += 1
        elif step != _FACES:
            numbers[step] = min(_MOST, numbers[step] + int(key))
        elif self._left():
            if key == "ok":
                dice.finish_roll(faces, dice.dice_for(self._shot), self.box.random_bytes)
            else:
                faces.append(int(key))
            if not self._left():
                self.box.beep("yes")
        elif key == "ok":
            self._clear()

    def screen(self, now_ms: int) -> Screen:
        say, faces = self.box.say, self._faces
        attack, defence = self._numbers
        attack += self._threat or 0
        shot = say("MENU = first-round shot|MENU = střelecké kolo")
        if self._shot:
            shot = say("✓ First-round shot: 2 dice|✓ Střelecké kolo: 2 kostky")
        if self._step == _ATTACK:
            bonus = say("monster +|příšera +")
            if self._threat is None:
                bonus = "MENU = " + bonus + str(self._threat_now(now_ms))
            else:
                bonus = "✓ " + bonus + str(self._threat)
            return self._asking(say("Attack (ÚČ)|Útok (ÚČ)"), "swords", attack, bonus, "attack")
        if self._step == _DEFENCE:
            title = say("Defence (OČ)|Obrana (OČ)")
            return self._asking(title, "shield", defence, shot, "defence")
        rolled = "+".join([str(face) for face in faces])
        if len(faces) > _FACES_SHOWN:
            rolled = str(sum(faces))
        if not self._left():
            return Screen(
                say("Damage|Zranění"),
                [f"{attack} + ({rolled}) – {defence}"],
                "die",
                str(dice.damage(attack, defence, faces)),
                footer=say("OK = next roll|OK = další hod"),
                tag="dice:damage",
            )
        title = say("What did you roll?|Co padlo?")
        if faces:
            title = say("The second die|Druhá kostka")
            if faces[-1] == 6:
                title = say("A six! Roll again|Šestka! Házej znovu")
        lines = [say("OK = the box rolls|OK = hodí krabička")]
        return Screen(
            title, lines, "die", rolled + "+?" if faces else "?", None, shot, tag="dice:face"
        )

    def _asking(self, title: str, icon: str, number: int, footer: str, what: str) -> Screen:
        hint = self.box.say("Keys add up, then OK|Čísla se sčítají, OK")
        return Screen(title, [hint], icon, str(number), None, footer, tag="dice:" + what)


def open(box: "Box", now_ms: int, staff: int) -> Page:
    return Dice(box)
