"""Days, periods, pauses, PvP and the threat clock (P1, P2, N2). Intervals include their start."""

from hlaska_core.settings import FOREVER, Settings, pairs

PVP_OPEN, PVP_CLOSED = 1, 2


def day_at(settings: Settings, at: int) -> int:
    """The day's number from 1, or 0 at night."""
    days = settings.days
    for index in range(0, len(days) - 1, 2):
        if days[index] <= at < days[index + 1]:
            return index // 2 + 1
    return 0


def day_end(settings: Settings, day: int) -> int:
    return settings.days[day * 2 - 1]


def next_day_start(settings: Settings, at: int) -> int:
    """0 if no day is left."""
    for start, _ in pairs(settings.days):
        if start > at:
            return start
    return 0


def pause_end(settings: Settings, at: int) -> int:
    """When the pause at that time ends (FOREVER if nobody knows yet); 0 outside a pause."""
    for start, end in pairs(settings.pauses):
        if start <= at < end:
            return end
    return 0


def periods_begun(settings: Settings, at: int) -> int:
    """The number of the last period that has started, by night as well."""
    count = 0
    for start in settings.periods:
        if start > at:
            break
        count += 1
    return count


def period_at(settings: Settings, at: int) -> int:
    """The period's number from 1, or 0 at night and in a pause."""
    if not day_at(settings, at) or pause_end(settings, at):
        return 0
    return periods_begun(settings, at)


def period_start(settings: Settings, period: int) -> int:
    """0 if there is no such period."""
    return settings.periods[period - 1] if 0 < period <= len(settings.periods) else 0


def play_resumes(settings: Settings, at: int) -> int:
    """When play goes on after the night or pause at that time; 0 if never, or not known."""
    end = pause_end(settings, at)
    if end == FOREVER:
        return 0
    if end and day_at(settings, end):
        return end
    return next_day_start(settings, end or at)


def pvp_opens(settings: Settings, at: int) -> int:
    """When the clock opens PvP on that day."""
    day = day_at(settings, at)
    return settings.pvp_from[day - 1] if 0 < day <= len(settings.pvp_from) else 0


def pvp_at(settings: Settings, at: int) -> bool:
    if not period_at(settings, at):
        return False
    if settings.pvp_override:
        return settings.pvp_override == PVP_OPEN
    return at >= pvp_opens(settings, at)


def threat_phase(settings: Settings, at: int) -> int:
    """The phase's number from 1, or 0 at night."""
    if not day_at(settings, at):
        return 0
    return len([start for start, _ in pairs(settings.threat) if start <= at])


def threat_at(settings: Settings, at: int) -> int:
    """The monsters' attack bonus."""
    phase = threat_phase(settings, at)
    return settings.threat[phase * 2 - 1] if phase else 0


def _play(settings: Settings) -> "list[tuple[int, int]]":
    """The days, with the pauses cut out."""
    stretches = []
    for start, end in pairs(settings.days):
        for stop, resume in pairs(settings.pauses):
            if stop < end and resume > start:
                if stop > start:
                    stretches.append((start, stop))
                start = resume
        if start < end:
            stretches.append((start, end))
    return stretches


def play_seconds(settings: Settings, since: int, until: int) -> int:
    """How long a timer ran between two times: timers stop at night and in a pause."""
    return sum(max(0, min(end, until) - max(start, since)) for start, end in _play(settings))


def after_play(settings: Settings, since: int, seconds: int) -> int:
    """When a timer started at `since` runs out; 0 if the known play time ends first."""
    for start, end in _play(settings):
        start = max(start, since)
        if start + seconds <= end:
            return start + seconds
        seconds -= max(0, end - start)
    return 0


def whole_minute_from(at: int) -> int:
    return (at + 59) // 60 * 60


def utc_offset(settings: Settings, at: int) -> int:
    begun = len([start for start, _ in pairs(settings.days) if start <= at])
    return settings.zone[min(max(begun, 1), len(settings.zone)) - 1] if settings.zone else 0


def clock_text(settings: Settings, at: int) -> str:
    """HH:MM in the game's zone."""
    minutes = (at + utc_offset(settings, at)) // 60
    return f"{minutes // 60 % 24:02d}:{minutes % 60:02d}"
