"""The page's calculators. They need no game, so they serve a table with a real box too."""

from fractions import Fraction
from typing import Annotated, Any, Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from hlaska_core.table import combat
from hlaska_core.table.movement import Enemy, Hex, Move
from hlaska_core.table.odds import wound_ways
from hlaska_core.table.runestones import Sheet
from hlaska_core.table.soumrak import catalysts
from hlaska_server.texts.problem import Problem
from hlaska_server.web import ANYONE, Context, allow

router = APIRouter(prefix="/api/table", dependencies=[allow(*ANYONE)])

Count = Annotated[int, Field(ge=0, le=99)]
Height = Annotated[int, Field(ge=1, le=99)]
Change = Annotated[int, Field(ge=-999, le=999)]
StoneType = Annotated[str, Field(max_length=20)]


class TypedSheet(BaseModel):
    track: Change = 0
    places: list[tuple[int, int, StoneType]] = []
    stones: list[Annotated[str, Field(min_length=1, max_length=20)]] = []
    council: int = 0
    double_ritual: bool = True


class Attack(BaseModel):
    attack: int
    defence: int
    stance: int = combat.LEVEL
    attack_bonus: Change = 0
    defence_bonus: Change = 0
    skulls: int = combat.SKULLS
    shields: int = combat.SHIELDS


class TypedHex(BaseModel):
    level: Change
    water: bool = False
    holds: Literal["", "friend", "enemy", "tight"] = ""
    swap: bool = False


class TypedEnemy(BaseModel):
    level: Change
    height: Height
    beside: list[Count] = Field(max_length=40)


class Path(BaseModel):
    move: Count
    move_bonus: Change = 0
    height: Height
    range: Count = 1
    range_bonus: Change = 0
    two_hex: bool = False
    hexes: list[TypedHex] = Field(max_length=40)
    enemies: list[TypedEnemy] = Field([], max_length=20)


@router.post("/score")
async def score(typed: TypedSheet) -> dict[str, Any]:
    sheet = Sheet(typed.places, typed.stones, typed.council)
    total, doubled = sheet.score(typed.track, typed.double_ritual)
    return {"total": total, "doubled": doubled}


@router.get("/catalysts")
async def most_catalysts(herbs: Count, potions: Count) -> dict[str, int]:
    return dict(zip(("sickles", "balls", "left"), catalysts(herbs, potions), strict=True))


@router.post("/odds")
async def odds(typed: Attack) -> dict[str, Any]:
    """For 1, 2… wounds, the chance of at least that many."""
    combat.check_faces(typed.skulls, typed.shields)
    bonuses = typed.attack_bonus, typed.defence_bonus
    dice = combat.dice_counts(typed.attack, typed.defence, typed.stance, *bonuses)
    ways = wound_ways(*dice, typed.skulls, typed.shields)
    chances = [Fraction(sum(ways[wounds:]), sum(ways)) for wounds in range(1, len(ways))]
    return {
        "dice": dice,
        "at_least": [{"exact": str(chance), "share": float(chance)} for chance in chances],
        "mean": float(sum(chances)),
    }


@router.post("/move")
async def move(typed: Path, context: Context) -> dict[str, Any]:
    if not typed.two_hex and any(each.swap for each in typed.hexes):
        raise Problem("table.error.no_ends")
    hexes = [Hex(**each.model_dump()) for each in typed.hexes]
    enemies = [Enemy(**each.model_dump()) for each in typed.enemies]
    allowed = typed.move + typed.move_bonus
    judged = Move(allowed, typed.height, hexes, typed.two_hex, enemies)
    return {
        "allowed": allowed,
        "costs": judged.costs,
        "faults": [
            {"hex": index, "why": why.text(context.language)} for index, why in judged.faults
        ],
        "falls": judged.falls,
        "left": judged.left,
        "engaged": judged.engaged,
        "range": combat.reach(typed.range, typed.range_bonus),
    }
