"""What each nation did in the game, and the honour that it gets for it. No child is ranked."""

from collections import Counter

from hlaska_core import records
from hlaska_core.village import CAPTURED
from hlaska_server.game.game import Game
from hlaska_server.state import State

DEEDS = (
    *("villages", "founded", "captured", "defended", "gathered", "buildings", "passes"),
    *("tears", "meals", "blood", "artefacts", "hobbit_sites"),
)


def deeds(game: Game, state: State) -> dict[str, dict[str, int]]:
    """By nation, a figure for each of DEEDS, and its number of `heroes`."""
    setup = game.setup
    tally: Counter[tuple[str | None, str]] = Counter()
    for id, story in game.villages().items():
        tally[state["villages"][id]["nation"], "villages"] += 1
        for happening in story.counted():
            record = happening.shown
            nation = setup.nation_id(record.player)
            if record.kind == records.PAYOUT:
                tally[nation, "gathered"] += sum(n for _, n in records.handed_over(record))
            elif record.kind == records.BATTLE and record.arg("outcome") != CAPTURED:
                tally[setup.nation_id(story.state(at=record.at).steward), "defended"] += 1
            elif deed := {
                records.FOUND: "founded",
                records.BATTLE: "captured",
                records.BUILD: "buildings",
            }.get(record.kind):
                tally[nation, deed] += 1
    for dungeon in game.dungeons().values():
        for player, run in dungeon.states().items():
            tally[setup.nation_id(player), "passes"] += run.passes
    for nation, town in state["towns"].items():
        tally[nation, "buildings"] += len(town["buildings"])
        tally[nation, "tears"], tally[nation, "blood"] = town["tears"], town["blood"]
        tally[nation, "meals"] = town["dragon"]["meals"]
        tally[nation, "artefacts"] = len(town["artefacts"])
    tally.update((site["done_by"], "hobbit_sites") for site in state["quests"]["hobbit_sites"])
    tally.update((hero["nation"], "heroes") for hero in state["heroes"].values())
    return {id: {deed: tally[id, deed] for deed in ("heroes", *DEEDS)} for id in setup.nations}


def honours(figures: dict[str, dict[str, int]]) -> dict[str, str]:
    """For each nation the deed in which it stands out most; no two alike while there is a choice.

    A nation of which HQ knows no deed is honoured for its `heroes`.
    """
    totals = {deed: sum(own[deed] for own in figures.values()) for deed in DEEDS}
    chosen: dict[str, str] = {}
    # The nation with the fewest deeds to choose from goes first.
    for id, own in sorted(figures.items(), key=lambda item: sum(map(bool, item[1].values()))):
        ranks = {d: (d not in chosen.values(), own[d] / totals[d]) for d in DEEDS if own[d]}
        chosen[id] = max(ranks, key=ranks.__getitem__, default="heroes")
    return {id: chosen[id] for id in figures}
