"""What the game itself asks of staff: sieges, calls, dungeons, doubtful records and the towns."""

from itertools import pairwise

from hlaska_core import changes, schedule, sieges
from hlaska_core.players import MAX_NATIONS
from hlaska_core.village import OUTCOMES
from hlaska_server import Json
from hlaska_server.game import actions, events, look_alikes, view
from hlaska_server.game.actions import FIELD_SITES
from hlaska_server.game.chronicle import hero
from hlaska_server.game.happening import Happening
from hlaska_server.game.state import Siege
from hlaska_server.playing import history
from hlaska_server.playing.task import STANDS, Situation, Task
from hlaska_server.texts.times import seconds

_DELAYED_S = 60


class Battle(Siege):
    site: str
    defenders: str | None
    cp: str | None
    at: int


def battles(game: Situation) -> list[Battle]:
    """Every siege with its village and CP, the soonest battle first."""
    found: list[Battle] = [
        {
            **siege,
            "site": id,
            "defenders": village["nation"],
            "cp": game.setup.sites[id].cp,
            "at": seconds(siege["battle_at"]),
        }
        for id, village in game.state["villages"].items()
        if (siege := village["siege"])
    ]
    return sorted(found, key=lambda battle: battle["at"])


def _move(game: Situation, battle: Battle, not_before: int, label: str) -> Json:
    """To the first time at which the village's CP is free."""
    others = [b["at"] for b in battles(game) if b["cp"] and b["cp"] == battle["cp"] and b != battle]
    at = schedule.whole_minute_from(sieges.next_free_time(game.game.settings(), not_before, others))
    return game.entry(
        label, game.when(at), verb="move", site=battle["site"], battle_at=game.setup.iso(at)
    )


def _siege(game: Situation, battle: Battle) -> list[Task]:
    site, id, time = battle["site"], battle["id"], game.when(battle["at"])
    sides: Json = {"attackers": game.nation(battle["nation"]), "time": time}
    defenders = battle["defenders"]
    sides["defenders"] = game.nation(defenders) if defenders else game.t("todo.owners_unknown")
    tasks = []
    if not battle["told"]:
        told = game.post("map.tell", "/api/told", {"siege": id})
        tasks += game.task("alert", "now", site, id, told, **sides)
    known_at = seconds(battle["known_since"])
    least_s = game.setup.rules.short_warning_minutes * 60
    if battle["at"] - known_at < least_s and known_at - seconds(battle["declared_at"]) > _DELAYED_S:
        postpone = _move(game, battle, game.now + least_s, "todo.do.postpone")
        # By its time: the siege's id changes when the box's record joins HQ's entry.
        tasks += game.task(
            "short_warning",
            "now",
            site,
            battle["at"],
            postpone,
            may_stand="todo.do.time_stands",
            time=time,
            known=game.when(known_at),
        )
    if battle["overdue"]:
        results = [
            game.entry(f"history.outcome.{outcome}", verb="battle", site=site, outcome=outcome)
            for outcome in (*OUTCOMES, "later")
        ]
        cp = game.setup.player_name(battle["cp"]) or game.t("todo.its_cp")
        tasks += game.task("overdue", "now", site, id, *results, time=time, cp=cp)
    elif not game.state["day"] or not schedule.day_at(game.game.settings(), battle["at"] - 1):
        cancel = game.entry("action.verb.cancel", verb="cancel", site=site)
        move = game.entry("action.verb.move", verb="move", site=site)
        kind = "after_hours" if game.state["day"] else "open_siege"
        tasks += game.task(
            kind, "soon", site, id, move, cancel, may_stand="todo.do.stands", time=time
        )
    return tasks


def siege_tasks(game: Situation) -> list[Task]:
    """S2, S4, S9."""
    every = battles(game)
    tasks = [task for battle in every for task in _siege(game, battle)]
    gap_s = game.setup.rules.battle_gap_minutes * 60
    for cp in dict.fromkeys(battle["cp"] for battle in every if battle["cp"]):
        for first, second in pairwise(battle for battle in every if battle["cp"] == cp):
            if second["at"] - first["at"] < gap_s and not second["overdue"]:
                tasks += game.task(
                    "too_close",
                    "soon",
                    second["site"],
                    f"{first['id']}:{second['id']}:{second['at'] - first['at']}",
                    _move(game, second, second["at"], "todo.do.move"),
                    may_stand="todo.do.stands",
                    cp=game.setup.player_name(cp),
                    first=f"{game.site(first['site'])} {game.when(first['at'])}",
                    time=game.when(second["at"]),
                )
    return tasks


def call_tasks(game: Situation) -> list[Task]:
    return [
        task
        for call in game.state["calls"]
        for task in game.task(
            "call",
            "now",
            call["site"],
            call["id"],
            game.tick("todo.do.answered", view.ANSWERED, call["id"]),
            who=hero(call, game.setup, game.language),
            time=game.when(call["at"]),
            cp=game.setup.player_name(call["cp"]) or game.t("todo.its_cp"),
        )
    ]


def dungeon_tasks(game: Situation) -> list[Task]:
    """D5, D6."""
    tasks = []
    for site, dungeon in game.state["dungeons"].items():
        for inside in dungeon["visitors"]:
            if game.state["day"] and not inside["overdue"]:
                continue
            player = inside["player"] or inside["nation"]
            card = game.setup.card(player or "")
            remedies = [
                game.entry(f"action.verb.{verb}", verb=verb, site=site, player=player)
                for verb in ("pass", "caught")
            ]
            if inside["player"] and card:
                remedies.append(game.link("todo.do.last_tap", f"/history?player={player}"))
            tasks += game.task(
                "too_long" if game.state["day"] else "still_inside",
                "now",
                site,
                f"{card and card.player}:{seconds(inside['since'])}",
                *remedies,
                who=hero(inside, game.setup, game.language),
                time=game.when(inside["since"]),
            )
    caver = game.state["caver"]
    if caver and caver["tied"]:
        choices = [
            game.post(
                "todo.do.choose", "/api/caver", {"player": id}, name=game.setup.player_name(id)
            )
            for id in caver["tied"]
            if id in game.setup.players
        ]
        tasks += game.task("caver_tie", "soon", None, "", *choices, time=game.when(caver["at"]))
    return tasks


def _on_blocked_cards(game: Situation) -> list[Happening]:
    """Records hold no card's generation, but a box that has the block refuses the old card."""
    found = []
    for id, blocked_at in game.game.blocked_at.items():
        staff = game.setup.players.get(id)
        for journal in game.game.journals.values() if staff and staff.staff else ():
            assert staff
            has_block = journal.ledger.blocked.get(staff.number, 0) >= staff.generation
            told_at_seq = journal.changed.get((changes.BLOCK, staff.number), (0, 0))[0]
            found += [
                happening
                for seq, happening in journal.happenings.items()
                if happening.record.staff == staff.number
                and happening.record.at >= blocked_at
                and (seq < told_at_seq or not has_block)
                and happening.counted
            ]
    return found


def _may_repeat(game: Situation, site: str) -> list[Task]:
    number = game.game.site_number(site)
    entries = events.in_doubt(game.game, number)
    records = look_alikes.doubts(game.game.story(number))
    pairs = [
        game.t(
            "todo.may_repeat.pair",
            what=history.line(game.game, entry, game.language)["text"],
            box=game.when(records[entry].record.at),
            hq=game.when(entry.record.at),
        )
        for entry in entries
    ]
    ids = [entry.id for entry in entries]
    return game.task(
        "may_repeat",
        "soon",
        site,
        ids[-1],
        game.post("todo.do.same", "/api/look-alikes", {"ids": ids, "same": True}),
        game.post("todo.do.others", "/api/look-alikes", {"ids": ids, "same": False}),
        game.link("history.title", f"/history?site={site}"),
        pairs=" ".join(pairs),
    )


def record_tasks(game: Situation) -> list[Task]:
    def about(happening: Happening) -> tuple[history.Line, Json]:
        line = history.line(game.game, happening, game.language)
        return line, {"what": line["text"], "time": game.when(line["at"])}

    tasks = []
    for conflict in game.state["conflicts"]:
        if conflict["why"] == "may_repeat":
            tasks += _may_repeat(game, conflict["site"])
            continue
        happening = game.game.happening(conflict["id"])
        assert happening
        line, words = about(happening)
        rule = f" ({conflict['rule']})" if conflict["rule"] else ""
        tasks += game.task(
            "conflict",
            "soon",
            line["site"],
            line["id"],
            *(game.correction(how, line) for how in ("settle", "correct", "void")),
            game.link("history.title", f"/history?site={line['site']}"),
            why=conflict["words"][game.language] + rule,
            **words,
        )
    for happening in _on_blocked_cards(game):
        line, words = about(happening)
        tasks += game.task(
            "blocked_card",
            "soon",
            line["site"],
            line["id"],
            game.correction("void", line),
            may_stand="todo.do.genuine",
            cp=game.setup.player_name(line["staff"]),
            **words,
        )
    for site, story in game.game.stories(*FIELD_SITES).items():
        story.fold()
        # An unnamed player's ref is only the nation's number.
        for happening in [h for h in story.timeline if h.record.player <= MAX_NATIONS]:
            record = happening.counted
            if not record or not 0 < record.player <= MAX_NATIONS:
                continue
            action = actions.of_kind(record.kind)
            if action.part_of or not action.asks_for_name:  # a part is named with what began it
                continue
            twin = happening.twin  # staff may have answered for the entry, before the box reported
            if twin and game.game.marked(STANDS, f"unnamed:{twin.site}:{twin.id}"):
                continue
            line, words = about(happening)
            tasks += game.task(
                "unnamed",
                "later",
                site,
                line["id"],
                game.correction("name", line),
                may_stand="todo.do.unknown",
                **words,
            )
    return tasks


def town_tasks(game: Situation) -> list[Task]:
    quests, towns = game.state["quests"], game.link("todo.do.towns", "/towns")
    tasks = []
    if quests["star_water"]["restock"]:
        tasks += game.task("restock", "soon", None, "", towns, n=quests["star_water"]["left"])
    for artefact in quests["forged_twice"]:
        name = game.t(f"towns.artefact.{artefact}.name")
        tasks += game.task(
            "forged_twice", "soon", None, artefact, towns, may_stand="todo.do.stands", artefact=name
        )
    for id, town in game.state["towns"].items():
        if captive := town["captive"]:
            by = game.nation(captive["by"])
            tasks += game.task("captive", "later", id, "", towns, by=by, n=captive["ransom"])
    over = not schedule.next_day_start(game.game.settings(), game.now) and not game.state["day"]
    if over and game.setup.nations and not game.state["treasure"]["winners"]:
        tasks += game.task("treasure", "soon", None, "", towns)
    return tasks
