"""Heroscape (X1–X9, X17–X22): the draft, hidden markers, initiative, turns, dice and the score.

    draft -> markers -> initiative -> order -> turns -> round-end -> over
                ^------------------------------------------'

A table that uses initiative and dice alone stays in the phase `dice`.
"""

from hlaska_core.table import Refused, combat, leaders, whole
from hlaska_core.table.armies import Army, ArmyCard, draft_place, enlist, surviving_points
from hlaska_core.table.dice import roll
from hlaska_core.table.game import Game, split_note
from hlaska_core.table.undone_rolls import UndoneRolls

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

TURNS = 3
# What glyphs and powers add for all of a player's figures, and a scenario to their score.
BONUSES = ("attack", "defence", "range", "initiative", "points")


class Strike:
    """An attack that is rolled but not yet applied. `dice` is empty if real ones were used.

    `again` says that an undone roll has shown these dice before.
    """

    def __init__(self, skulls: int, shields: int, dice: "list[int]", target: "list[int]") -> None:
        self.skulls = skulls
        self.shields = shields
        self.dice = dice
        self.target = target
        self.wounds = combat.wounds(skulls, shields)
        self.again = False


def _which_roll(turn: int, attack: int, defence: int, *target: int) -> "list[int]":
    """Within a turn a roll is known by its target, or with none by its numbers of dice."""
    return [int(defence > 0), turn] + list(target or (attack, defence))


class Heroscape(Game):
    MOST_PLAYERS = 6
    # A `limit` or `rounds` of 0 is none. Without `draft`, players bring their own armies.
    SETTINGS = {
        "limit": (0, 0, 9999),
        "rounds": (0, 0, 99),
        "draft": (1, 0, 1),
        "share_commons": (1, 0, 1),
        "skulls": (combat.SKULLS, 1, 5),
        "shields": (combat.SHIELDS, 1, 5),
    }
    SECRET = ("markers", 4)

    def __init__(self, players: "list[str]", full: bool, seed: str) -> None:
        super().__init__(players, full, seed)
        self.phase = "draft" if full else "dice"
        self.armies: "list[list[Army]]" = [[] for _ in players]
        self.counters = {name: [0] * len(players) for name in BONUSES}
        self.drafted: "list[int]" = []
        self.picks = 0
        # The d20s of this round's initiative, one {seat: total} for each roll and reroll.
        self.initiative: "list[dict[int, int]]" = []
        self.tied: "list[int]" = []
        # Whose turn it is, with which marker (from 1) and army; who lost a turn just before.
        self.turn = self.marker = self.army = 0
        self.lost: "list[tuple[int, int]]" = []
        self.strike: "Strike | None" = None
        self._slot = 0
        self._undone_rolls = UndoneRolls()

    def plan(self, step: "list[Any]") -> "dict[str, Any]":
        """A roll's note says which dice it gets, in which turn, and whether they were seen."""
        if step[0] in ("roll", "strike"):
            self.check_active()
        if step[0] != "roll":
            return {}
        turn = self.shown.get("turn" if self.full else "initiative", 0)
        seen = self._undone_rolls.number_for(_which_roll(turn, *step[1:]))
        unseen = max(self._undone_rolls.unseen, self.shown.get("strike", 0))
        return {"dice": [unseen, turn, 0] if seen is None else [seen, turn, 1]}

    def pass_over(self, step: "list[Any]") -> None:
        step, note = split_note(step)
        if "dice" in note:
            number, turn, _ = note["dice"]
            self._undone_rolls.record(number, _which_roll(turn, *step[1:]), True)

    def check_active(self) -> None:
        """An army can be destroyed in its own turn, as when it leaves an engagement."""
        if self.phase == "turns":
            self.check_alive(self.turn, self.army)

    def spent(self, seat: int) -> int:
        return sum(army.cost() for army in self.armies[seat])

    def picker(self) -> int:
        """X3: whose pick it is."""
        order = self.order()
        if self.settings["draft"]:
            return order[draft_place(self._next_pick(), len(order))]
        return next(seat for seat in order if seat not in self.drafted)

    def standing(self) -> "list[int]":
        """The seats that still have a figure."""
        return [s for s in self.seats if not self.full or any(a.alive() for a in self.armies[s])]

    def rollers(self) -> "list[int]":
        return self.tied or self.standing()

    def marker_counts(self, seat: int) -> "list[int]":
        """How many markers lie on each army, which everyone at a real table can see too."""
        markers = self._sealed[seat][1] if seat in self._sealed else []
        return [markers.count(army) for army in range(len(self.armies[seat]))]

    def own_markers(self, seat: int, holder: str) -> "list[int]":
        """The armies under markers 1, 2, 3 and X, for the card or phone that placed them."""
        if not holder or seat not in self._sealed or self._sealed[seat][0] != holder:
            raise Refused("This card placed no markers.|Tato karta pořadníky nepoložila.")
        return list(self._sealed[seat][1])

    def dice_for(
        self, attacker: int, defender: int, attack: int, defence: int, stance: int
    ) -> "tuple[int, int]":
        glyphs = self.counters["attack"][attacker], self.counters["defence"][defender]
        return combat.dice_counts(attack, defence, stance, *glyphs)

    def totals(self) -> "list[int]":
        return [surviving_points(self.armies[s]) + self.counters["points"][s] for s in self.seats]

    def winners(self) -> "list[int]":
        totals = self.totals()
        return leaders({seat: totals[seat] for seat in self.standing() or self.seats})

    def do_set(self, name: str, value: int) -> None:
        spent = max(self.spent(seat) for seat in self.seats)
        if name == "limit" and 0 < whole(value, 0, 9999) < spent:
            raise Refused("An army already costs {}.|Jedna armáda už stojí {}.", spent)
        if name in ("skulls", "shields"):
            combat.check_faces(value, self.settings["shields" if name == "skulls" else "skulls"])
        super().do_set(name, value)

    def do_first(self, seat: int) -> None:
        if self.picks:
            raise Refused("The draft has begun.|Výběr armád už začal.")
        super().do_first(seat)

    def do_draw(self) -> None:
        """X3: draws who starts the draft."""
        self.do_first(roll(self._seed, "draw", 1, len(self.seats))[0] - 1)
        self._note["first"] = self.first

    def do_pick(self, seat: int, *card: "Any") -> None:
        self._picking(seat)
        pick, limit = self._next_pick(), self.settings["limit"]
        enlist(self.armies[seat], ArmyCard(*card), limit, bool(self.settings["share_commons"]))
        self.picks = pick + 1
        if limit and self.spent(seat) == limit:
            self._drop_out(seat)

    def do_done(self, seat: int) -> None:
        self._picking(seat)
        if not self.armies[seat]:
            raise Refused("Pick at least one card.|Vyber si aspoň jednu kartu.")
        self._drop_out(seat)

    def check_alive(self, seat: int, army: int) -> None:
        if not self._army(seat, army).alive():
            raise Refused("That army is dead.|Tato armáda už padla.")

    def do_markers(self, seat: int, holder: str, one: int, two: int, three: int, x: int) -> None:
        self._during("markers")
        self.check_holder(self._seat(seat), holder)
        markers = [one, two, three, x]
        for army in markers:
            self.check_alive(seat, army)
        self._sealed[seat] = (holder, markers)
        self._roll_when_all_are_in()

    def do_initiative(self, *faces: int) -> None:
        """X6: a real d20 for each of `rollers()`, or none to have them rolled, ties included."""
        self._during("initiative", "dice")
        if faces and len(faces) != len(self.rollers()):
            raise Refused("Rolls needed: {}.|Je třeba hodů: {}.", len(self.rollers()))
        for face in faces:
            whole(face, 1, 20)
        if not self.tied:
            self.initiative = []
        self.strike = None
        self._show("initiative")
        self._note["d20"] = []
        while True:
            which = f"d20 {self.shown['initiative']} {len(self.initiative)}"
            seats, bonus = self.rollers(), self.counters["initiative"]
            rolled = faces or roll(self._seed, which, len(seats), 20)
            self.initiative.append({s: face + bonus[s] for s, face in zip(seats, rolled)})
            self._note["d20"] += [[seat, face] for seat, face in zip(seats, rolled)]
            self.tied = leaders(self.initiative[-1])
            if len(self.tied) == 1:
                self.first = self.tied.pop()
                break
            if faces:
                return
        if self.full:
            self.phase = "order"

    def do_next(self) -> None:
        self._during("order", "turns", "round-end")
        self.strike = None
        if self.phase != "round-end":
            self._next_turn()
        elif 0 < self.settings["rounds"] <= self.round:
            self.phase = "over"
        else:
            self.round += 1
            self.phase, self.lost = "markers", []

    def do_roll(self, attack: int, defence: int, *target: int) -> None:
        """Rolls that many dice, at a target's seat and army if there is one.

        Leaving an engagement (X21) is one attack die for each enemy left, against none.
        """
        dice = [whole(attack, 0, combat.MOST_DICE), whole(defence, 0, combat.MOST_DICE)]
        skull, shield = self.settings["skulls"], self.settings["shields"]
        number, turn, again = self._note.get("dice", (self.shown.get("strike", 0), 0, 0))
        attacks = roll(self._seed, f"attack {number}", attack, 6)
        defences = roll(self._seed, f"defence {number}", defence, 6)
        skulls = sum(1 for face in attacks if face <= skull)
        shields = sum(1 for face in defences if skull < face <= skull + shield)
        strike = Strike(skulls, shields, dice, list(target))
        strike.again = bool(again)
        self._strike(strike)
        self._note["faces"] = [skulls, shields]
        self._undone_rolls.record(number, _which_roll(turn, attack, defence, *target), False)

    def do_strike(self, skulls: int, shields: int, *target: int) -> None:
        """Real dice, keyed in."""
        self._strike(Strike(whole(skulls, 0, 99), whole(shields, 0, 99), [], list(target)))

    def do_modify(self, wounds: int) -> None:
        """A power changes the wounds of the strike that waits."""
        self._waiting().wounds = whole(wounds, 0, 99)

    def do_apply(self, figure: int = -1) -> None:
        strike = self._waiting()
        if strike.wounds and strike.target:
            self.do_wound(strike.target[0], strike.target[1], strike.wounds, figure)
        self.strike = None

    def do_wound(self, seat: int, army: int, wounds: int, figure: int = -1) -> None:
        """Falls, powers and healing."""
        self._during("markers", "initiative", "order", "turns", "round-end")
        self._army(seat, army).wound(whole(wounds, -99, 99), figure)
        self._note["army"] = [seat, self.armies[seat][army].name]
        self.tied = [tied for tied in self.tied if tied in self.standing()]
        if len(self.standing()) < 2:
            self.do_finish()
        elif self.phase == "markers":
            self._roll_when_all_are_in()

    def do_adjust(self, name: str, seat: int, change: int) -> None:
        if name not in BONUSES:
            raise Refused("There is no such counter.|Takové počítadlo není.")
        most = 9999 if name == "points" else 20
        value = self.counters[name][self._seat(seat)] + whole(change, -9999, 9999)
        self.counters[name][seat] = whole(value, -most, most)

    def do_finish(self) -> None:
        """The scenario's own goal is reached."""
        self._during("markers", "initiative", "order", "turns", "round-end")
        self.phase, self.strike, self.tied, self._sealed = "over", None, [], {}

    def _waiting(self) -> Strike:
        if self.strike is None:
            raise Refused("No attack is waiting.|Žádný útok nečeká.")
        return self.strike

    def _army(self, seat: int, army: int) -> Army:
        if army not in range(len(self.armies[self._seat(seat)])):
            raise Refused("There is no such army.|Taková armáda není.")
        return self.armies[seat][whole(army, 0, 99)]

    def _next_pick(self) -> int:
        pick, order = self.picks, self.order()
        while order[draft_place(pick, len(order))] in self.drafted:
            pick += 1
        return pick

    def _picking(self, seat: int) -> None:
        self._during("draft")
        if self.settings["draft"] or self._seat(seat) in self.drafted:
            self._on_turn(seat, self.picker())

    def _drop_out(self, seat: int) -> None:
        self.drafted.append(seat)
        if len(self.drafted) == len(self.seats):
            self.phase = "markers"

    def _roll_when_all_are_in(self) -> None:
        if all(seat in self._sealed for seat in self.standing()):
            self.phase, self.initiative, self._slot = "initiative", [], 0

    def _next_turn(self) -> None:
        """X7: reveals the next marker on a living army. One on a dead army stays hidden."""
        self.lost = []
        while self._slot < TURNS * len(self.seats):
            marker, place = divmod(self._slot, len(self.seats))
            self._slot += 1
            seat = self.order()[place]
            if seat not in self._sealed or seat not in self.standing():
                continue
            army = self._sealed[seat][1][marker]
            if self.armies[seat][army].alive():
                self.phase, self.turn, self.marker, self.army = "turns", seat, marker + 1, army
                self._show("turn")
                self._note["shown"] = [seat, self.marker, self.armies[seat][army].name]
                return
            self.lost.append((seat, marker + 1))
        self.phase, self._sealed = "round-end", {}

    def _strike(self, strike: Strike) -> None:
        self._during("turns", "dice")
        if self.strike and self.strike.target:
            raise Refused("Settle the last attack first.|Nejdřív dořešte minulý útok.")
        if strike.target:
            self.check_alive(*strike.target)
            self._note["army"] = [strike.target[0], self._army(*strike.target).name]
        self.strike = strike
        self._show("strike")
