"""Towns, kings, shrines, dragons and quests: the rules that only HQ needs.

`town.py` and `realm.py` fold records, `rules.py` judges them, and `income.py` and `market.py` do
the sums. All of those are pure. `view.py` and `desk.py` turn a game into what the pages show, and
`entries.py` turns what a person enters into a record.
"""
