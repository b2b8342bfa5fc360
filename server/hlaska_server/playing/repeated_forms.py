"""Does a form once, even when two tabs or two phones have it open and share no key.

A form says which row of the log its page had `seen` when it was opened. If the same was asked for
since then, this is a repeat. If only before, someone who knew of that has asked for it again.
"""

import json
from hashlib import sha256
from itertools import count

from hlaska_server.storage.store import GameStore


def key_for(store: GameStore, request: object, seen: int) -> tuple[str, bool]:
    """The key to store the request under, and whether it has been done already."""
    digest = sha256(json.dumps([store.run.id, request], default=str).encode()).hexdigest()[:32]
    for turn in count():
        key = f"form-{digest}-{turn}"
        row = store.log.id_of(key)
        if row is None or row > seen:
            break
    return key, row is not None
