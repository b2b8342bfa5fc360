"""Table games, acted out on a box. A result is read from the game that the box has saved."""

from hlaska_core.table.heroscape import Heroscape
from hlaska_core.table.soumrak import Soumrak
from hlaska_core.table.table import Table
from hlaska_node.modes.table.saved import SavedGame
from hlaska_sim.forest.forest import Forest
from hlaska_sim.plays.actor import Actor, Declined
from hlaska_sim.plays.verbs import CARD, NUMBER, SITE, Result, Verb

# The short forms, as the first screen of table mode numbers them.
_GAME_KEYS = {"soumrak": "2", "heroscape": "4"}
_MANA = 10
# More than any game allows, so the box still refuses it, in a bounded number of presses.
_LARGEST = 1000
_DEEPEST_QUESTION = 10


class _Player(Actor):
    """Unlike other actors, can use a box that is in table mode."""

    def __init__(self, forest: Forest, site: str) -> None:
        if site in forest.boxes and forest.boxes[site].table:
            self.forest, self.box, self._acting = forest, forest.boxes[site], False
        else:
            super().__init__(forest, site)

    def enter(self, *numbers: int) -> None:
        """Keys that add up to each number, and OK."""
        for number in numbers:
            sixes, rest = divmod(min(number, _LARGEST), 6)
            self.press(*"6" * sixes, *str(rest or ""), "ok")

    def clear_screen(self) -> None:
        """Backs out of whatever was left half done."""
        for _ in range(_DEEPEST_QUESTION):
            if self.sees().startswith("table:"):
                return
            self.box.key("back")

    def saved(self) -> Table:
        """Declines if the box has just refused."""
        if self.sees().startswith("refused:"):
            raise Declined(self.sees().removeprefix("refused:"))
        return Table(SavedGame(self.box.store))

    def player_at(self, seat: int) -> str:
        number, players = self.saved().cards[seat], self.forest.hq.setup.players
        return next((id for id, player in players.items() if player.number == number), "")


def _at_table(forest: Forest, site: str, game: str) -> _Player:
    player = _Player(forest, site)
    if not player.box.table or not SavedGame(player.box.store).exists():
        raise Declined("no_table")
    player.clear_screen()
    table = player.saved()
    if table.name != game or table.game.full:
        raise Declined("other_game")
    return player


def _table(forest: Forest, site: str, game: str, *cards: str) -> None:
    player = _Player(forest, site)
    if not player.box.table:
        player.unlock()
        player.press("menu", "6", "2")
        player.confirm("table")
    player.clear_screen()
    if SavedGame(player.box.store).exists():
        player.press("menu", "5", "ok")
    player.press(_GAME_KEYS[game])
    for card in cards:
        player.tap(card)
        if player.box.last_beep == "no":
            raise Declined("no_seat")
    player.press("ok")
    if not SavedGame(player.box.store).exists():
        raise Declined("too_few_players")
    if game == "soumrak":
        player.enter(_MANA)


def _bid(forest: Forest, site: str, card: str, witches: int, mana: int) -> Result:
    player = _at_table(forest, site, "soumrak")
    player.tap(card)
    if player.sees().startswith("table:"):
        raise Declined("no_seat")
    player.enter(witches, mana)
    game = player.saved().game
    assert isinstance(game, Soumrak)
    if game.winner is None:
        return {}
    return {"winner": player.player_at(game.winner), "strength": game.strengths()[game.winner]}


def _heroscape(player: _Player) -> Heroscape:
    game = player.saved().game
    assert isinstance(game, Heroscape)
    return game


def _at_dice(forest: Forest, site: str) -> _Player:
    player = _at_table(forest, site, "heroscape")
    if _heroscape(player).strike:
        player.press("ok")
    return player


def _initiative(forest: Forest, site: str, *rolls: int) -> Result:
    """After a tie there is no `first`, and the next step gives the tied players' rolls."""
    player = _at_dice(forest, site)
    game = _heroscape(player)
    if len(rolls) != len(game.rollers()):
        raise Declined("wrong_number_of_rolls")
    player.press(*(["1"] if game.tied else ["4", "2"]))
    player.enter(*rolls)
    game = _heroscape(player)
    return {} if game.tied else {"first": player.player_at(game.first)}


def _strike(forest: Forest, site: str, skulls: int, shields: int) -> Result:
    player = _at_dice(forest, site)
    if _heroscape(player).tied:
        raise Declined("initiative_tied")
    player.press("2")
    player.enter(skulls, shields)
    strike = _heroscape(player).strike
    assert strike is not None
    return {"wounds": strike.wounds}


VERBS = [
    Verb("table", (SITE, tuple(_GAME_KEYS), CARD + "…"), _table),
    Verb("bid", (SITE, CARD, NUMBER, NUMBER), _bid),
    Verb("initiative", (SITE, NUMBER + "…"), _initiative),
    Verb("strike", (SITE, NUMBER, NUMBER), _strike),
]
