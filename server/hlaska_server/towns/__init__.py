"""Towns, kings, shrines, dragons and quests: the rules that only HQ needs.

`actions.py` lists what can happen there. `town.py` and `realm.py` give each record's effect,
`checks.py` judges it, and `income.py` and `market.py` do the sums. `view.py` and `town_page.py`
turn a game into what the pages show. All of it is pure.
"""
