"""Read a date or a time, as seconds since 1970 in UTC."""

import functools
import math
import re
from datetime import UTC, datetime

NAMES = "january february march april may june july august september october november december"
MONTHS = {name[:n]: month for month, name in enumerate(NAMES.split(), 1) for n in (3, 4, 9)}
WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)\b|\b(of|at)\b")
CLOCK = re.compile(
    r"""
    (?: ^ | [t\s] | (?<=\d{4}): )
    ([01]?\d|2[0-3]) : ([0-5]\d) (?: : ([0-5]\d(?:\.\d+)?) )? \s* (?: ([ap]) \.?m\.? )?
    \s* (?:z|utc|[a-z]{2,3}t)?  # a name is passed over: several zones are called CST
    (?: ([-+]) (\d\d?) :? (\d\d)? )? (?= $ | \s\d{4}$ )
    """,
    re.VERBOSE,
)
NOT_A_DATE = (math.nan, math.nan, "")


def read_date(text: str) -> tuple[float, float, str]:
    """Return the seconds if the day comes first, the seconds if the month does, and no unit.

    A reading that cannot be right is NaN. The whole column later settles which one counts.

    >>> read_date("13/01/1970"), read_date("Jan 1, 1970 1:00 AM")
    ((1036800.0, nan, ''), (3600.0, 3600.0, ''))
    """
    text, time = text.strip(), 0.0
    if len(text) > 60:
        return NOT_A_DATE
    try:
        moment = datetime.fromisoformat(text)
        seconds = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
        return (seconds, seconds, "") if 1600 < moment.year < 2300 else NOT_A_DATE
    except ValueError:
        text = text.lower()
    if clock := CLOCK.search(text):
        hour, minute, second, half, sign, zone_hour, zone_minute = clock.groups("0")
        hours = int(hour) if half == "0" else int(hour) % 12 + 12 * (half == "p")
        zone = (60 * int(zone_hour) + int(zone_minute)) * (-1 if sign == "-" else 1)
        time = 60 * (60 * hours + int(minute) - zone) + float(second)
        text = text[: clock.start()] + text[clock.end() :] or "1970-01-01"
    day_first, month_first = read_day(text)
    return day_first + time, month_first + time, ""


def is_date(text: str) -> bool:
    """Say whether a cell is a date or a time, in either reading."""
    day_first, month_first, _ = read_date(text)
    return not (math.isnan(day_first) and math.isnan(month_first))


@functools.lru_cache(maxsize=50_000)  # many times share a day
def read_day(text: str) -> tuple[float, float]:
    """Return the two readings of a date that has no time."""
    parts = re.findall(r"\d+|[^\d\s,./-]+", WEEKDAY.sub(" ", text))
    shape = "".join(map(shape_of, parts))
    numbers = [MONTHS.get(part) or (int(part) if part.isdecimal() else 0) for part in parts]
    if shape in ("Yqn", "qnY"):  # a quarter
        numbers, shape = [numbers[shape.index("Y")], 3 * numbers[shape.index("n")] - 2], "Yn"
    if shape in ("YN", "YY") and (numbers[1] - numbers[0]) % 100 == 1:  # a school year, 2018/19
        numbers, shape = [numbers[0], min(numbers[1], 12) or 12], "Yn"  # but 2003/04 may be April
    # Where the year, the month and the day are. Without a day, it is the first of the month.
    for pattern, orders in {
        "Y[nNM][nN]?": [(0, 1, 2)],
        "[nNM]Y|MN": [(1, 0, 2)],
        "[nN]M[NY]": [(2, 1, 0)],
        "M[nN][NY]": [(2, 0, 1)],
        "[nN][nN][NY]": [(2, 1, 0), (2, 0, 1)],
    }.items():
        if re.fullmatch(pattern, shape):
            readings = [midnight(*([*numbers, 1][i] for i in order)) for order in orders]
            return readings[0], readings[-1]
    return math.nan, math.nan


def shape_of(part: str) -> str:
    """Y is four digits, N two, n one, M a month's name, and q the letter of a quarter."""
    if part.isdecimal():
        return {1: "n", 2: "N", 4: "Y"}.get(len(part), "?")
    return "M" if part in MONTHS else "q" if part == "q" else "?"


def midnight(year: int, month: int, day: int) -> float:
    """Return the start of a day, or NaN if there is none. Two-digit years are 1950 to 2049."""
    year += 2000 if year < 50 else 1900 if year < 100 else 0
    if not 1600 < year < 2300:
        return math.nan
    try:
        return datetime(year, month, day, tzinfo=UTC).timestamp()
    except ValueError:
        return math.nan
