"""What a box should hold, and which of that it lacks."""

from collections.abc import Iterator
from functools import lru_cache

from hlaska_core import changes, records
from hlaska_core.dungeon import Dungeon
from hlaska_core.settings import NAMES, Settings
from hlaska_server.game.game import Game
from hlaska_server.game.journal import JournalCopy, subject_of
from hlaska_server.storage.runs import Restore

Change = tuple[int, ...]

MESSAGE_LASTS_S = 3600


def _setting(settings: Settings, number: int) -> Change:
    return (changes.SETTING, number, *settings.packed(number))


@lru_cache(maxsize=256)
def _differing(wanted: Settings, held: Settings) -> tuple[Change, ...]:
    return tuple(
        _setting(wanted, number)
        for number, name in enumerate(NAMES)
        if getattr(wanted, name) != getattr(held, name)
    )


def _heroes(game: Game, site: int) -> dict[int, tuple[int, ...]]:
    runs = game.story(site).states().values()
    return {player: hero for run in runs for player, hero in run.dungeon.heroes.items()}


def everything(game: Game, site: int, as_of: int) -> Iterator[Change]:
    """What a box needs, to start from nothing."""
    settings = game.live_settings(site)
    yield from (_setting(settings, number) for number in range(len(NAMES)))
    yield from ((changes.BLOCK, *card) for card in sorted(game.setup.blocked_cards.items()))
    if game.kind_of(site) == "village":
        yield (changes.STATE, as_of, *game.story(site).state().ints())
    elif game.kind_of(site) == "dungeon":
        for player, hero in sorted(_heroes(game, site).items()):
            yield (changes.STATE, as_of, player, *hero)


def _state(game: Game, journal: JournalCopy) -> Iterator[Change]:
    held = journal.ledger.state
    if isinstance(held, Dungeon):
        heroes = _heroes(game, journal.site)
        for player in sorted(heroes.keys() | held.heroes.keys()):
            if (hero := heroes.get(player, (0, 0))) != held.hero(player):
                yield (changes.STATE, journal.have, player, *hero)
    elif journal.site_kind == "village":
        values = game.story(journal.site).state().ints()
        if values != held.ints():
            yield (changes.STATE, journal.have, *values)


def lacking(game: Game, journal: JournalCopy, now: int, astray_since: int = 0) -> list[Change]:
    """How HQ's mirror of the box differs from what the box should hold.

    A box whose digest has gone astray from its mirror's is told everything once more.
    """
    ledger, cards = journal.ledger, game.setup.blocked_cards
    found = list(_differing(game.live_settings(journal.site), ledger.settings))
    if cards != ledger.blocked:
        for number in sorted(cards.keys() | ledger.blocked.keys()):
            if cards.get(number, 0) != ledger.blocked.get(number, 0):
                found.append((changes.BLOCK, number, cards.get(number, 0)))
    if not journal.has_gap:  # HQ's state "as of N" must hold nothing after N
        found += _state(game, journal)
    if astray_since and not journal.has_gap:
        for change in everything(game, journal.site, journal.have):
            told_at, _ = journal.changed.get(subject_of(change, journal.site_kind), (0, 0))
            if told_at <= astray_since and change not in found:
                found.append(change)
    if message := game.messages.get(journal.site):
        number, text, at = message
        if number > ledger.message_number and now - at < MESSAGE_LASTS_S:
            found.append((changes.MESSAGE, number, *records.pack_text(text)))
    return found


def would_undo(game: Game, journal: JournalCopy, change: Change, restored: Restore) -> bool:
    """Whether the box was told about that same thing by the HQ that knew more than this one."""
    _, number = journal.changed.get(subject_of(change, journal.site_kind), (0, 0))
    if not restored.has_lost(number):
        return False
    if change[0] != changes.STATE or journal.site_kind != "village" or not journal.corrected:
        return True
    # No loss after all, if the records that have come back lead to the state that it was told.
    at, told = journal.corrected
    return bool(game.story(journal.site).state(at=at).ints() != told)
