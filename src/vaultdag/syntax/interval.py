"""The value of `review-every`: an interval such as `90d`, `2w`, `6m` or `1 year`."""

import re
from datetime import date, timedelta

_INTERVAL = r"(?i)(\d{1,5})\s*(d(?:ays?)?|w(?:eeks?)?|m(?:onths?)?|y(?:ears?)?)"
_DAYS_IN = {"d": 1, "w": 7}
_MONTHS_IN = {"m": 1, "y": 12}


def is_interval(text: str) -> bool:
    """Return whether text is a number of days, weeks, months or years."""
    return re.fullmatch(_INTERVAL, text) is not None


def add_interval(start: date, interval: str) -> date | None:
    """Return the date that is `interval` after `start`, or None if that is not an interval."""
    match = re.fullmatch(_INTERVAL, interval)
    if match is None:
        return None
    count = int(match[1])
    unit = match[2][0].lower()
    try:
        if unit in _DAYS_IN:
            return start + timedelta(days=count * _DAYS_IN[unit])
        return _add_months(start, count * _MONTHS_IN[unit])
    except (OverflowError, ValueError):  # past the year 9999
        return date.max


def _add_months(start: date, months: int) -> date:
    """Return the same day some months later, or the month's last day if it is shorter."""
    import calendar  # slow to import

    years, months_into_year = divmod(start.month - 1 + months, 12)
    year = start.year + years
    month = months_into_year + 1
    _, last_day = calendar.monthrange(year, month)
    return date(year, month, min(start.day, last_day))
