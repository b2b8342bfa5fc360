"""Card keys that are no longer in force. Cards stay locked with the passwords that they gave."""

import json
from pathlib import Path
from typing import NamedTuple

from hlaska_core.signing import Key
from hlaska_server import whole_file
from hlaska_server.storage.keys import Keys
from hlaska_server.texts.problem import Problem, if_disk_fails

FILE = "old-card-keys.json"
FORMAT = 1


class OldKey(NamedTuple):
    secret: str  # in hex
    # By UID, the player's number and the card's generation when this game was rekeyed. What such
    # a card says of itself proves nothing, since the thief has its key.
    holders: dict[str, tuple[int, int]]

    @property
    def key(self) -> Key:
        return Key(bytes.fromhex(self.secret))


def read(folder: Path) -> list[OldKey]:
    """The newest first."""
    path = folder / FILE
    try:
        data = json.loads(path.read_text("utf-8-sig"))
        if data["format"] != FORMAT:
            raise Problem("storage.newer", path=path)
        return [
            OldKey(
                bytes.fromhex(old["secret"]).hex(),
                {uid: (int(number), int(age)) for uid, (number, age) in old["holders"].items()},
            )
            for old in data["keys"]
        ]
    except FileNotFoundError:
        return []
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise Problem("storage.damaged", path=path, why=error) from None


def add(folder: Path, new: list[OldKey]) -> None:
    kept = {old.secret: old.holders for old in read(folder)}
    merged = {old.secret: kept.pop(old.secret, {}) | old.holders for old in new} | kept
    keys = [OldKey(*each)._asdict() for each in merged.items()]
    with if_disk_fails("storage.cannot_write", path=folder / FILE):
        whole_file.write(folder / FILE, json.dumps({"format": FORMAT, "keys": keys}).encode())


def inherit(folder: Path, earlier_game: Path) -> None:
    """Lets this game write on the cards of that one, and of those before it."""
    secrets = [Keys.read(earlier_game).cards.secret.hex()]
    secrets += [old.secret for old in read(earlier_game)]
    add(folder, [OldKey(secret, {}) for secret in secrets])
