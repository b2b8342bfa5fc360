"""The list of players. Of all that a registration sheet holds, only five facts are kept."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from hlaska_server.setup.imports import limits
from hlaska_server.setup.imports.messages import Causes, short
from hlaska_server.setup.imports.spreadsheet import Columns, read_table
from hlaska_server.setup.imports.text import checked, keyword, vocabulary
from hlaska_server.texts import Text
from hlaska_server.texts.problem import Problem

_COLUMNS = Columns(
    vocabulary(
        {
            "nickname": "nick, nick name, přezdívka, přezdívka hráče, herní jméno, alias",
            "character": "character name, hero, postava, jméno postavy, hrdina",
            "name": "jméno, player, player name, hráč, jméno hráče, dítě, child",
            "first_name": "firstname, given name, křestní jméno, křestní",
            "surname": "last name, lastname, family name, příjmení",
            "nation": "národ, kingdom, kingdom name, království, team, tým, faction, národnost",
            "hobbit": "hobit, hobbits, hobiti, hobitek, is hobbit",
            "pvp": "šerpa, sash, plays pvp, hraje pvp",
            "staff": "cp, cizí postava, organizátor, organiser, organizer, org, štáb",
            "role": "type, typ, kind, druh",
        }
    ),
    names=("nickname", "character", "name", "first_name"),
    telling=("nation",),
)
_ANSWERS = vocabulary(
    {
        "yes": "y, true, 1, 1.0, x, ano, a, jo, pravda, on, hobit, hobbit, pvp, cp",
        "no": "n, false, 0, 0.0, ne, nepravda, off",
    }
)
_ROLES = vocabulary(
    {
        "player": "hráč, hráčka, dítě, child, hero, hrdina",
        "hobbit": "hobit, hobitka",
        "staff": "cp, cizí postava, organizátor, organizátorka, organiser, organizer, org, štáb, "
        "král, královna, king, queen, obchodník, merchant, příšera, monster, hraničář, ranger",
    }
)
_USUAL_NATIONS = {
    "elves": "elf, elfové, elfka, elfi, elfí",
    "dwarves": "dwarf, dwarfs, trpaslíci, trpaslík, trpaslice",
    "humans": "human, men, people, lidé, lidi, člověk",
    "arnor": "new arnor, nový arnor",
}

Nations = Mapping[str, Sequence[str]]
"""Each nation's id, with the names that the game gives it."""


@dataclass(frozen=True)
class PlayerRow:
    """None means that the file does not say, so an earlier value stays."""

    name: str
    nation: str | None
    hobbit: bool | None
    pvp: bool | None
    staff: bool | None


def nation_spellings(nations: Nations) -> dict[str, str]:
    usual = vocabulary({id: words for id, words in _USUAL_NATIONS.items() if id in nations})
    ids = {keyword(id): id for id in nations}
    return usual | ids | {keyword(name): id for id, names in nations.items() for name in names}


def read_players(data: bytes, nations: Nations) -> tuple[list[PlayerRow], list[Text]]:
    """The players, and notes on what was left out. Raises `Problem` if any row is bad."""
    notes: list[Text] = []
    rows = read_table(data, _COLUMNS, notes)
    spellings = nation_spellings(nations)
    causes = Causes()
    players = []
    seen: dict[tuple[str, str | None], Text] = {}
    for place, cells in rows:
        with causes.at(place):
            player = _player(cells, spellings, nations)
            first = seen.setdefault((player.name.casefold(), player.nation), place)
            if first is not place:
                raise Problem("import.player_twice", name=player.name, first=first)
            players.append(player)
    causes.refuse_if_any()
    return players, notes


def _player(cells: dict[str, str], spellings: dict[str, str], nations: Nations) -> PlayerRow:
    name = _nickname(cells)
    written = cells.get("nation", "")
    nation = spellings.get(keyword(written if "nation" in cells else cells.get("sheet", "")))
    role = _ROLES.get(keyword(cells.get("role", "")))
    if not nation and _ROLES.get(keyword(written)) == "staff":
        role, written = "staff", ""
    staff, hobbit = (
        role == flag or _answer(cells, flag) or (False if role or flag in cells else None)
        for flag in ("staff", "hobbit")
    )
    if not nation and (keyword(written) or not staff):
        known = ", ".join(" / ".join(dict.fromkeys(names)) or id for id, names in nations.items())
        if not written:
            raise Problem("import.needs_nation", name=name, known=known)
        raise Problem("import.no_nation", written=short(written), known=known)
    return PlayerRow(name, nation, hobbit, _answer(cells, "pvp"), staff)


def _nickname(cells: dict[str, str]) -> str:
    fields = ["nickname", "character", "first_name"]
    # Beside a nickname, "name" is likely the full name, unless the surname has its own column.
    if "surname" in cells or cells.keys().isdisjoint(fields):
        fields.append("name")
    name = next((cells[field] for field in fields if cells.get(field)), "")
    if not name:
        raise Problem("import.needs_nickname")
    return checked(name, limits.NAME_LETTERS)


def _answer(cells: dict[str, str], field: str) -> bool | None:
    if field not in cells:
        return None
    written = cells[field]
    if written in ("", "-", "–", "✗", "☐", "❌"):
        return False
    if written in ("✓", "✔", "☑", "✅", "+"):
        return True
    answer = _ANSWERS.get(keyword(written))
    if not answer:
        raise Problem("import.yes_or_no", written=short(written), field=field)
    return answer == "yes"
