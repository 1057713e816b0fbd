"""The functions that make dates and durations, and the methods of dates."""

from datetime import datetime, time

from vaultdag.expressions.date_formats import format_moment
from vaultdag.expressions.dates import describe_length, parse_date, parse_duration
from vaultdag.expressions.errors import EvaluationError
from vaultdag.expressions.functions.arguments import Caller, require_text
from vaultdag.expressions.values import Date, Duration, Value


def make_date(caller: Caller, value: Value) -> Value:
    """Return the date that a text, or a link to a daily note, names."""
    if value is None or isinstance(value, Date):
        return value
    text = require_text(value).strip()
    date = parse_date(text, caller.vault.timezone)
    if date is None:
        raise EvaluationError(f'Cannot read "{text[:40]}" as a date')
    return date


def make_duration(caller: Caller, value: Value) -> Value:
    """Return the duration that a text such as `2 weeks` names."""
    if value is None or isinstance(value, Duration):
        return value
    text = require_text(value)
    duration = parse_duration(text)
    if duration is None:
        raise EvaluationError(f'Cannot read "{text[:40]}" as a duration')
    return duration


def read_now(caller: Caller) -> Value:
    """Return the present moment."""
    return Date(caller.vault.now(), has_time=True)


def read_today(caller: Caller) -> Value:
    """Return today's date."""
    return Date(caller.vault.today(), has_time=False)


def drop_time(caller: Caller, date: Date) -> Value:
    """Return a date without its time of day."""
    return Date(datetime.combine(date.moment.date(), time()), has_time=False)


def format_time(caller: Caller, date: Date) -> Value:
    """Return a date's time of day, such as `23:59:59`."""
    return date.moment.time().isoformat("seconds")


def format_date(caller: Caller, date: Date, pattern: Value) -> Value:
    """Return a date in a Moment.js format."""
    timezone = caller.vault.timezone
    moment = date.moment.replace(tzinfo=timezone) if timezone else date.moment.astimezone()
    return format_moment(moment, require_text(pattern))


def describe_relative(caller: Caller, date: Date) -> Value:
    """Return how far a date is from now, such as `3 days ago` or `in a month`."""
    now = caller.vault.now()
    length = describe_length(date.moment - now)
    return f"in {length}" if date.moment > now else f"{length} ago"
