"""Dates and durations: reading them, adding them, and putting a duration into words."""

import calendar
import math
import re
from datetime import datetime, timedelta, tzinfo

from vaultdag.expressions.values import Date, Duration

MILLISECOND = timedelta(milliseconds=1)
MONTH = timedelta(days=146_097 / 4800)  # the mean month of the calendar, as in Moment.js

# `2031-04-09`, perhaps with a time of day, perhaps with a zone.
_DATE = re.compile(
    r"\d{4}-\d\d-\d\d(?P<time>[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?", re.ASCII
)
# One part of a duration such as `1d 2h`: a number and its unit.
_AMOUNT = re.compile(r"\s*+([-+]?\d++(?:\.\d++)?)\s*+([A-Za-z]++)\s*+", re.ASCII)

_UNITS = {
    "year": Duration(12, timedelta()),
    "month": Duration(1, timedelta()),
    "week": Duration(0, timedelta(weeks=1)),
    "day": Duration(0, timedelta(days=1)),
    "hour": Duration(0, timedelta(hours=1)),
    "minute": Duration(0, timedelta(minutes=1)),
    "second": Duration(0, timedelta(seconds=1)),
    "millisecond": Duration(0, MILLISECOND),
}
_SHORT_UNITS = {
    "y": "year",
    "M": "month",
    "w": "week",
    "d": "day",
    "h": "hour",
    "m": "minute",
    "s": "second",
    "ms": "millisecond",
}
# Moment.js counts in a unit until the count reaches this, and then takes the next unit.
_LARGEST_COUNTS = {"minute": 45, "hour": 22, "day": 26, "month": 11, "year": math.inf}
_FEW_SECONDS = timedelta(seconds=44.5)


def parse_date(text: str, timezone: tzinfo | None) -> Date | None:
    """Return the date that a text is, in local time, or None if it is not one."""
    match = _DATE.fullmatch(text)
    if not match:
        return None
    try:
        moment = datetime.fromisoformat(text)
        if moment.tzinfo:
            moment = moment.astimezone(timezone).replace(tzinfo=None)
    except (ValueError, OverflowError):
        return None
    return Date(moment, has_time=bool(match["time"]))


def parse_duration(text: str) -> Duration | None:
    """Return the duration that a text such as `1d` or `2 weeks` is, or None if it is not one."""
    total = None
    offset = 0
    while offset < len(text):
        amount = _AMOUNT.match(text, offset)
        if not amount:
            return None
        count, word = amount.groups()
        unit = _UNITS.get(_SHORT_UNITS.get(word) or word.lower().removesuffix("s"))
        if unit is None:
            return None
        part = scale(unit, float(count))
        total = add_durations(total, part) if total else part
        offset = amount.end()
    return total


def scale(duration: Duration, factor: float) -> Duration:
    """Return a duration multiplied by a number."""
    return Duration(duration.months * factor, duration.rest * factor)


def add_durations(first: Duration, second: Duration) -> Duration:
    """Return the sum of two durations."""
    return Duration(first.months + second.months, first.rest + second.rest)


def add_to_date(date: Date, duration: Duration) -> Date:
    """Return a date moved by a duration, whose months are rounded to whole ones.

    Months follow the calendar, so 31 January plus one is in February.
    """
    moment = date.moment
    months = int(duration.months + math.copysign(0.5, duration.months))  # a half counts as one
    year, month_index = divmod(moment.year * 12 + moment.month - 1 + months, 12)
    _, days_in_month = calendar.monthrange(year, month_index + 1)
    moment = moment.replace(year=year, month=month_index + 1, day=min(moment.day, days_in_month))
    adds_time = bool(duration.rest % timedelta(days=1))
    return Date(moment + duration.rest, has_time=date.has_time or adds_time)


def to_timedelta(duration: Duration) -> timedelta:
    """Return how long a duration is, taking each month at its mean length."""
    return duration.months * MONTH + duration.rest


def count_units(duration: Duration, unit: str) -> float | None:
    """Return how many of a unit such as `day` a duration is, as 1.5, or None if it is no unit."""
    if unit not in _UNITS:
        return None
    return to_timedelta(duration) / to_timedelta(_UNITS[unit])


def to_milliseconds(date: Date, timezone: tzinfo | None) -> float:
    """Return the milliseconds from the start of 1970, in UTC, to a date."""
    return float(round(date.moment.replace(tzinfo=timezone).timestamp() * 1000))


def describe_length(length: timedelta) -> str:
    """Return a rough length of time in words, such as "an hour" or "3 days"."""
    if abs(length) < _FEW_SECONDS:
        return "a few seconds"
    for unit, largest in _LARGEST_COUNTS.items():
        count = math.floor(abs(length) / to_timedelta(_UNITS[unit]) + 0.5)
        if count < largest:
            break
    if count > 1:
        return f"{count} {unit}s"
    return "an hour" if unit == "hour" else f"a {unit}"
