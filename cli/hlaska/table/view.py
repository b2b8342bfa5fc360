"""The table as everyone may see it. It is built from the rules' public attributes alone."""

import base64
from collections import deque
from typing import Any

from hlaska.table.shared_box import SharedBox
from hlaska_core.table.heroscape import Heroscape
from hlaska_core.table.soumrak import Soumrak
from hlaska_core.table.table import Table
from hlaska_node.modes.table.menu import account
from hlaska_node.modes.table.mode import screens_of
from hlaska_node.modes.table.prompter import Prompter
from hlaska_node.screens.render import render
from hlaska_node.screens.screen import Screen

HISTORY_STEPS = 60
_WHOLE_NAME = 40


def display(screen: Screen) -> dict[str, Any]:
    return {"pixels": base64.b64encode(render(screen)).decode(), "text": screen.text()}


def public_view(box: SharedBox, language: str) -> dict[str, Any]:
    return {
        "private": box.is_private(),
        "display": display(box.screen(None, language)),
        "cards": [{"number": number, "name": name} for number, name in box.cards().items()],
        "game": box.table and _game(box.table, language),
    }


def _game(table: Table, language: str) -> dict[str, Any]:
    game, totals = table.game, table.game.totals()
    prompter = Prompter(language, lambda _: None)
    prompter.table, prompter.name_letters = table, _WHOLE_NAME
    screens = screens_of(table.name)
    view: dict[str, Any] = {
        "name": table.name,
        "full": game.full,
        "phase": game.phase,
        "round": game.round,
        "settings": game.settings,
        "winners": game.winners() if game.phase == "over" else [],
        "turn": None,
        "choosing": [],
        "players": [
            {
                "name": name,
                "total": totals[seat],
                "sealed": game.is_sealed(seat),
                "counters": {counter: values[seat] for counter, values in game.counters.items()},
            }
            for seat, name in enumerate(game.players)
        ],
        "history": [
            {"text": " · ".join(account(prompter, screens, step, undone)), "undone": undone}
            for step, undone in reversed(deque(table.history(), HISTORY_STEPS))
        ],
    }
    if isinstance(game, Soumrak):
        _add_soumrak(view, game)
    elif isinstance(game, Heroscape):
        _add_heroscape(view, game)
    return view


def _add_soumrak(view: dict[str, Any], game: Soumrak) -> None:
    if game.phase == "actions":
        view["turn"] = game.turn
    if game.phase == "bids":
        view["choosing"] = sorted(game.bidders())
    for seat, player in enumerate(view["players"]):
        player["witches"] = [there[seat] for there in game.witches] if game.full else []
        player["passed"] = seat in game.passed and game.phase == "actions"
        player["sheet"] = vars(game.sheets[seat])


def _add_heroscape(view: dict[str, Any], game: Heroscape) -> None:
    if game.phase in ("draft", "turns"):
        view["turn"] = game.picker() if game.phase == "draft" else game.turn
    if game.phase == "markers":
        view["choosing"] = game.standing()
    for seat, player in enumerate(view["players"]):
        player["spent"] = game.spent(seat)
        player["drafted"] = seat in game.drafted
        player["armies"] = [
            {
                "name": army.name,
                "cost": army.cost(),
                "life": army.card.life,
                "lives": army.lives,
                "markers": markers,
            }
            for army, markers in zip(game.armies[seat], game.marker_counts(seat), strict=True)
        ]
