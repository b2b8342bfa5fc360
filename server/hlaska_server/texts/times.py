"""How times are written. Each takes a time as the state gives it: ISO 8601 in the game's zone."""

from datetime import datetime

from hlaska_server.texts import translate


def seconds(iso: str | None) -> int:
    """Unix seconds; 0 for no time."""
    return int(datetime.fromisoformat(iso).timestamp()) if iso else 0


def clock_time(iso: str | None, pattern: str = "%H:%M") -> str:
    return datetime.fromisoformat(iso).strftime(pattern) if iso else ""


def date_of(iso: str | None) -> str:
    return clock_time(iso, "%Y-%m-%d")


def when(iso: str | None, today: str | None, language: str) -> str:
    """HH:MM, after the date if that is not today's."""
    if not iso or date_of(iso) == date_of(today):
        return clock_time(iso)
    time = datetime.fromisoformat(iso)
    return f"{translate(language, 'history.day', day=time.day, month=time.month)} {clock_time(iso)}"
