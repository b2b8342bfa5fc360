"""Towns, kings, shrines, dragons and quests: the rules that only HQ needs."""
