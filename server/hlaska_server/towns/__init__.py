"""Towns, kings, shrines, dragons and quests: the rules that only HQ needs.

`town.py` and `realm.py` fold records, `rules.py` judges them, and `income.py` and `market.py` do
the sums. All of those are pure. `status.py` and `desk.py` turn a game into what the pages show,
and `entries.py` turns what a person enters into a record.
"""

from hlaska_server.towns.judges import judge
from hlaska_server.towns.status import PUBLIC, view

__all__ = ["PUBLIC", "judge", "view"]
