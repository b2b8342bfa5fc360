"""Soumrak (E1–E17): whose turn it is, witches, mana, sealed bids and the score.

A whole game passes through these phases; a table that uses the bids alone stays in the brackets.

    setup -> scouting -> actions -> mana -> [bids <-> revealed] -> round-end -> scoring -> over
                ^--------------------- three rounds ------------------'

`mana`, `bids` and `revealed` together are the rule book's battle phase.
"""

from hlaska_core.table import Refused, leaders, whole
from hlaska_core.table.game import Game
from hlaska_core.table.runestones import Sheet

ROUNDS = 3
REGIONS = 3
MOST_MANA = 250
# Who wins a tie (E14).
EARLIER, NOBODY, TABLE_DECIDES = 0, 1, 2
# name: (at the start, lowest, highest). `strength` is a card's effect on the coming battle.
COUNTERS = {
    "mana": (0, 0, MOST_MANA),
    "points": (0, -999, 999),
    "strength": (0, -99, 99),
    "stones": (0, 0, 99),
    "witches": (4, 0, 99),
    "elders": (4, 0, 99),
}
_NO_WITCH = "No witch there, so no bid.|Bez čarodějnice nelze přihodit."


def catalysts(herbs: int, potions: int) -> "tuple[int, int, int]":
    """E13: the most sickles, the most crystal balls, and the potions left over."""
    return herbs, potions // 2, potions % 2


class Soumrak(Game):
    MOST_PLAYERS = 4
    SETTINGS = {"tie": (EARLIER, 0, 2), "double_ritual": (1, 0, 1), "rotate": (1, 0, 1)}
    SECRET = ("bid", 1)

    def __init__(self, players: "list[str]", full: bool, seed: str) -> None:
        super().__init__(players, full, seed)
        self.counters = {name: [COUNTERS[name][0]] * len(players) for name in COUNTERS}
        self.sheets = [Sheet([], [], 0) for _ in players]
        self.phase = "setup" if full else "bids"
        # With bids alone every battle is in region 0, and `round` counts the battles.
        self.region = 0
        self.bids: "dict[int, int]" = {}
        self.winner: "int | None" = None
        self._clear_boards()

    def places_on_offer(self) -> int:
        """E2: face-up places in each region."""
        return 3 if len(self.seats) == 2 else 4

    def at_home(self, seat: int, kind: str) -> int:
        """The `witches` or `elders` that a player can still send this round."""
        return max(0, self.counters[kind][seat] - self._sent[kind][seat])

    def bidders(self) -> "list[int]":
        """Who must answer in this battle. With bids alone, no witches is an answer too."""
        return [seat for seat in self.order() if self.witches[self.region][seat] or not self.full]

    def strengths(self) -> "dict[int, int]":
        """E14: witches + mana + the manual modifier, of those whose bids are revealed."""
        witches, extra = self.witches[self.region], self.counters["strength"]
        return {seat: witches[seat] + bid + extra[seat] for seat, bid in self.bids.items()}

    def totals(self) -> "list[int]":
        double_ritual = bool(self.settings["double_ritual"])
        points = self.counters["points"]
        return [self.sheets[seat].score(points[seat], double_ritual)[0] for seat in self.seats]

    def winners(self) -> "list[int]":
        return leaders(dict(enumerate(self.totals())))

    def do_next(self) -> None:
        self._during("setup", "scouting", "mana", "revealed", "round-end", "scoring")
        if self.phase == "setup":
            self.phase = "scouting"
        elif self.phase == "scouting":
            self.phase, self.turn = "actions", self.first
        elif self.phase == "mana":
            self._open_battle(0)
        elif self.phase == "revealed":
            self._close_battle()
        elif self.phase == "scoring":
            self.phase = "over"
        elif self.round == ROUNDS:
            self.phase = "scoring"
        else:
            self.round += 1
            self.first = (self.first + self.settings["rotate"]) % len(self.seats)
            self.phase = "scouting"

    def do_discover(self, seat: int, region: int, witches: int) -> None:
        self._acting(seat)
        whole(region, 0, REGIONS - 1)
        self._send(seat, "witches", whole(witches, 0, 99))
        self.witches[region][seat] += witches
        self._pass_turn()

    def do_activate(self, seat: int) -> None:
        self._acting(seat)
        if seat in self.activated:
            raise Refused("A clan activates once a round.|Klan se aktivuje jen jednou za kolo.")
        self.activated.append(seat)
        self._pass_turn()

    def do_card(self, seat: int) -> None:
        self._acting(seat)
        self._pass_turn()

    do_catalyst = do_card

    def do_space(self, seat: int, kind: str) -> None:
        self._acting(seat)
        if kind not in self._sent:
            raise Refused("Send a witch or an elder.|Pošli čarodějnici nebo stařešinu.")
        self._send(seat, kind, 1)
        self._pass_turn()

    def do_pass(self, seat: int) -> None:
        self._acting(seat)
        self.passed.append(seat)
        self._pass_turn()

    def do_turn(self, seat: int) -> None:
        """A card gives the turn to someone else, even to one who has passed."""
        self._during("actions")
        self.turn = self._seat(seat)
        if seat in self.passed:
            self.passed.remove(seat)

    def check_bidder(self, seat: int, holder: str) -> None:
        self._during("bids")
        if self._seat(seat) not in self.bidders():
            raise Refused(_NO_WITCH)
        self.check_holder(seat, holder)

    def do_bid(self, seat: int, holder: str, mana: int, witches: int = 0) -> None:
        """`witches` counts only with bids alone; a whole game knows who stands where."""
        self.check_bidder(seat, holder)
        stock = self.counters["mana"][seat]
        witches = self.witches[self.region][seat] if self.full else whole(witches, 0, 99)
        if mana and not witches:
            raise Refused(_NO_WITCH)
        if whole(mana, 0, 999) > stock:
            raise Refused("Not enough mana: you have {}.|Málo many: máš jen {}.", stock)
        self.witches[self.region][seat] = witches
        self._sealed[seat] = (holder, [mana])
        self._reveal_when_all_are_in()

    def do_winner(self, seat: int) -> None:
        """The table settles a tie, or a card overrules the strengths."""
        self._during("revealed")
        if self._seat(seat) not in self.bids:
            raise Refused("{0} is not in this battle.|{0} v tomto boji není.", self.players[seat])
        self._award(seat)

    def do_adjust(self, name: str, seat: int, change: int) -> None:
        if name not in COUNTERS:
            raise Refused("There is no such counter.|Takové počítadlo není.")
        counter = self.counters[name]
        value = counter[self._seat(seat)] + whole(change, -999, 999)
        counter[seat] = whole(value, *COUNTERS[name][1:])
        if name == "mana" and change < 0:
            # Whatever its size: keeping only a bid that still fits would tell how big it is.
            self._sealed.pop(seat, None)
        if name == "strength" and self.phase == "revealed":
            self._judge()

    def do_stock(self, mana: int) -> None:
        """Gives everyone the same mana (E5)."""
        self.counters["mana"] = [whole(mana, 0, MOST_MANA)] * len(self.seats)
        self._sealed = {}

    def do_move(self, seat: int, region: int, change: int) -> None:
        """A card moves witches between a region and their home."""
        self._during("actions", "mana", "bids")
        there = self.witches[whole(region, 0, REGIONS - 1)]
        whole(there[self._seat(seat)] + whole(change, -99, 99), 0, 99)
        self._send(seat, "witches", change)
        there[seat] += change
        if self.phase == "bids" and region == self.region:
            self._sealed.pop(seat, None)
            self._reveal_when_all_are_in()

    def do_sheet(
        self,
        seat: int,
        places: "list[tuple[int, int, str]]",
        stones: "list[str]",
        council: int,
        points: int = 0,
    ) -> None:
        """`points` changes the track in the same step, so that one undo takes back both."""
        sheet = Sheet(places, stones, council)
        self.do_adjust("points", seat, points)
        self.sheets[seat] = sheet

    def _acting(self, seat: int) -> None:
        self._during("actions")
        self._on_turn(seat, self.turn)

    def _send(self, seat: int, kind: str, count: int) -> None:
        left = self.at_home(seat, kind)
        if count > left and kind == "witches":
            raise Refused("Witches left: {}.|Zbývá čarodějnic: {}.", left)
        if count > left:
            raise Refused("No elder is left.|Nezbývá žádný stařešina.")
        self._sent[kind][seat] += count

    def _pass_turn(self) -> None:
        if len(self.passed) == len(self.seats):
            self.phase = "mana"
            return
        self.turn = (self.turn + 1) % len(self.seats)
        while self.turn in self.passed:
            self.turn = (self.turn + 1) % len(self.seats)

    def _open_battle(self, first_region: int) -> None:
        for region in range(first_region, REGIONS):
            if any(self.witches[region]):
                self.phase, self.region = "bids", region
                return
        self.phase = "round-end"
        self._clear_boards()

    def _reveal_when_all_are_in(self) -> None:
        if not all(seat in self._sealed for seat in self.bidders()):
            return
        there = self.witches[self.region]
        self.bids = {seat: self._sealed[seat][1][0] for seat in self.seats if there[seat]}
        self._sealed = {}
        for seat, bid in self.bids.items():
            self.counters["mana"][seat] -= bid
        self.phase = "revealed"
        self._show("bids")
        self._note["shown"] = [[s, there[s], self.bids[s]] for s in sorted(self.bids)]
        self._judge()

    def _judge(self) -> None:
        strongest = leaders(self.strengths())
        if len(strongest) == 1 or (strongest and self.settings["tie"] == EARLIER):
            self._award(next(seat for seat in self.order() if seat in strongest))
        else:
            self._award(None)

    def _award(self, seat: "int | None") -> None:
        """E15: the winner takes a runestone, from whoever was thought to have won it."""
        stones = self.counters["stones"]
        if self.winner is not None:
            stones[self.winner] = max(0, stones[self.winner] - 1)
        self.winner = seat
        if seat is not None:
            stones[seat] += 1

    def undecided(self) -> bool:
        """Whether a tie waits for the table's word."""
        return bool(self.bids) and self.winner is None and self.settings["tie"] == TABLE_DECIDES

    def _close_battle(self) -> None:
        if self.undecided():
            raise Refused("Say who wins the tie.|Určete, kdo remízu vyhrál.")
        self.bids, self.winner = {}, None
        self.counters["strength"] = [0] * len(self.seats)
        if self.full:
            self._open_battle(self.region + 1)
        else:
            self.round += 1
            self.phase = "bids"
            self._clear_boards()

    def _clear_boards(self) -> None:
        """E16: all witches and elders come home."""
        count = len(self.seats)
        self.witches = [[0] * count for _ in range(REGIONS)]
        self._sent = {"witches": [0] * count, "elders": [0] * count}
        self.passed: "list[int]" = []
        self.activated: "list[int]" = []
        self.turn = self.first
