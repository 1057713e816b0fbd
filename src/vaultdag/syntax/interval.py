"""The value of `review-every`."""

import calendar
import re
from datetime import date, timedelta

_INTERVAL = r"(?i)(\d{1,5})\s*(d(?:ays?)?|w(?:eeks?)?|m(?:onths?)?|y(?:ears?)?)"


def due_date(reviewed: date, interval: str) -> date | None:
    """None if the interval is not of the form `90d`, `2w`, `6m` or `1y`."""
    if not (found := re.fullmatch(_INTERVAL, interval)):
        return None
    count, unit = int(found[1]), found[2][0].lower()
    try:
        if unit in "dw":
            return reviewed + timedelta(days=count * (7 if unit == "w" else 1))
        year, month = divmod(
            reviewed.year * 12 + reviewed.month - 1 + count * (12 if unit == "y" else 1), 12
        )
        return date(year, month + 1, min(reviewed.day, calendar.monthrange(year, month + 1)[1]))
    except (OverflowError, ValueError):
        return date.max


def is_interval(text: str) -> bool:
    return re.fullmatch(_INTERVAL, text) is not None
