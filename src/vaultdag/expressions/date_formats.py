"""Formatting a date with the tokens of Moment.js, in English whatever the machine's locale."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta

_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July", "August"),
    *("September", "October", "November", "December"),
)
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")

# Tokens that stand for a whole format.
_SHORTHANDS = {
    "LT": "h:mm A",
    "LTS": "h:mm:ss A",
    "L": "MM/DD/YYYY",
    "l": "M/D/YYYY",
    "LL": "MMMM D, YYYY",
    "ll": "MMM D, YYYY",
    "LLL": "MMMM D, YYYY h:mm A",
    "lll": "MMM D, YYYY h:mm A",
    "LLLL": "dddd, MMMM D, YYYY h:mm A",
    "llll": "ddd, MMM D, YYYY h:mm A",
}


def _saturday_of(moment: datetime) -> datetime:
    """Return the last day of a date's week, where weeks begin on Sunday."""
    return moment + timedelta(days=6 - moment.isoweekday() % 7)


def _day_of_year(moment: datetime) -> int:
    return moment.timetuple().tm_yday


# Each of these tokens gives a number. Doubled, it has two digits, and with an `o` it is an ordinal.
_NUMBERS: dict[str, Callable[[datetime], int]] = {
    "Q": lambda moment: (moment.month + 2) // 3,
    "M": lambda moment: moment.month,
    "D": lambda moment: moment.day,
    "DDD": _day_of_year,
    "d": lambda moment: moment.isoweekday() % 7,
    "e": lambda moment: moment.isoweekday() % 7,
    "E": lambda moment: moment.isoweekday(),
    "w": lambda moment: (_day_of_year(_saturday_of(moment)) + 6) // 7,
    "W": lambda moment: moment.isocalendar().week,
    "H": lambda moment: moment.hour,
    "h": lambda moment: moment.hour % 12 or 12,
    "k": lambda moment: moment.hour or 24,
    "m": lambda moment: moment.minute,
    "s": lambda moment: moment.second,
}

_TEXTS: dict[str, Callable[[datetime], str]] = {
    "YYYY": lambda moment: f"{moment.year:04}",
    "YY": lambda moment: f"{moment.year % 100:02}",
    "Y": lambda moment: str(moment.year),
    "GGGG": lambda moment: f"{moment.isocalendar().year:04}",
    "GG": lambda moment: f"{moment.isocalendar().year % 100:02}",
    "gggg": lambda moment: f"{_saturday_of(moment).year:04}",
    "gg": lambda moment: f"{_saturday_of(moment).year % 100:02}",
    "MMMM": lambda moment: _MONTHS[moment.month - 1],
    "MMM": lambda moment: _MONTHS[moment.month - 1][:3],
    "DDDD": lambda moment: f"{_day_of_year(moment):03}",
    "dddd": lambda moment: _WEEKDAYS[moment.weekday()],
    "ddd": lambda moment: _WEEKDAYS[moment.weekday()][:3],
    "dd": lambda moment: _WEEKDAYS[moment.weekday()][:2],
    "A": lambda moment: "AM" if moment.hour < 12 else "PM",
    "a": lambda moment: "am" if moment.hour < 12 else "pm",
    "SSS": lambda moment: f"{moment.microsecond // 1000:03}",
    "SS": lambda moment: f"{moment.microsecond // 10_000:02}",
    "S": lambda moment: str(moment.microsecond // 100_000),
    "ZZ": lambda moment: moment.strftime("%z"),
    "Z": lambda moment: f"{moment.strftime('%z')[:3]}:{moment.strftime('%z')[3:5]}",
    "X": lambda moment: str(int(moment.timestamp())),
    "x": lambda moment: str(round(moment.timestamp() * 1000)),
}

_PADDED = ("MM", "DD", "ww", "WW", "HH", "hh", "kk", "mm", "ss")
_ORDINALS = ("Qo", "Mo", "Do", "DDDo", "do", "wo", "Wo")
_TOKENS = sorted([*_SHORTHANDS, *_NUMBERS, *_TEXTS, *_PADDED, *_ORDINALS], key=len, reverse=True)
# Text in square brackets stands for itself.
_PIECE = re.compile(r"\[(?P<literal>[^\[\]]*+)\]|" + "|".join(_TOKENS))


def format_moment(moment: datetime, pattern: str) -> str:
    """Return a moment, which must have a time zone, in a format such as `YYYY-MM-DD`."""

    def format_piece(piece: re.Match[str]) -> str:
        token = piece[0]
        if piece["literal"] is not None:
            return piece["literal"]
        if token in _SHORTHANDS:
            return format_moment(moment, _SHORTHANDS[token])
        if token in _TEXTS:
            return _TEXTS[token](moment)
        if token in _PADDED:
            return f"{_NUMBERS[token[0]](moment):02}"
        if token in _ORDINALS:
            return _format_ordinal(_NUMBERS[token.removesuffix("o")](moment))
        return str(_NUMBERS[token](moment))

    return _PIECE.sub(format_piece, pattern)


def _format_ordinal(number: int) -> str:
    """Return a number as `1st`, `2nd`, `11th` and so on."""
    if number % 100 in (11, 12, 13):
        return f"{number}th"
    return str(number) + {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
