"""Read one date or time, as seconds since 1970 in UTC. strptime takes 38 times as long."""

import functools
import math
import re
from datetime import UTC, datetime

# The orders in which a date's parts can come: dmy is day, month, year. The last two are for Jan 04.
ORDERS = ("dmy", "mdy", "ymd", "my", "md")
MAX_LENGTH = 80  # characters: the longest date with a weekday and a time zone's name
YEARS = range(1601, 2300)  # outside these, four digits are more likely a code
LAST_SHORT_YEAR = 2049  # two-digit years are the hundred that end here
YEARLESS = 2000  # stands in for the year of "Feb 29", so it must be a leap year
NO_DAY = "1970-01-01"  # the day for a cell whose seconds already count from 1970

NAMES = "january february march april may june july august september october november december"
MONTHS = {
    spelling: month
    for month, name in enumerate(NAMES.split(), start=1)
    for spelling in (name, name[:3], name[:4])
}
FILLER = re.compile(
    r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)\b|\b(of|at)\b|[年月日]"
)
CLOCK = re.compile(
    r"""
    (?: ^ | [t\s] | (?<=\d{4}): )
    (?P<hour> [01]?\d | 2[0-3] | 24(?=:00) ) : (?P<minute> [0-5]\d )
    (?: : (?P<second> [0-5]\d (?:\.\d+)? ) )? \s*
    (?: (?P<half> [ap] ) \.?m\.? )? \s*
    (?: z | utc | [a-z]{2,3}t )?  # a zone's name is passed over: several are called CST
    (?: (?P<sign> [-+] ) (?P<zone_hour> \d\d? ) :? (?P<zone_minute> \d\d )? )?
    (?: \s \( [a-z ]+ \) )?       # as JavaScript repeats the zone
    (?= $ | \s\d{4}$ )
    """,
    re.VERBOSE,
)
BARE_CLOCK = re.compile(r"(?P<hour>[01]?\d|2[0-3]):[0-5]\d(?P<second>:[0-5]\d(\.\d+)?)?")
# Fractions of a second that `fromisoformat` refuses: after a colon, or where no seconds are given.
ODD_FRACTION = re.compile(
    r"""
    (?P<day> \d{4} -? (?: \d\d -? \d\d | W \d\d (?: -? \d )? ) \D )
    (?P<hour> \d\d ) (?: :? (?P<minute> \d\d ) )?+ (?: :? (?P<second> \d\d ) )?+
    [.,:] (?P<fraction> \d* ) \s? (?P<zone> [Z+-] .* )?
    """,
    re.VERBOSE,
)
# A shape has a letter for each part: Y is four digits, N two, n one, and M a month's name.
CERTAIN_SHAPES = {
    "Y[nNM]": "ym",
    "Y[nNM][nN]": "ymd",
    "[nNM]Y": "my",
    "[nN]M[NY]": "dmy",
    "M[nN][NY]": "mdy",
}
AMBIGUOUS_SHAPES = {
    "[nN][nN][NY]": ["dmy", "mdy"],
    "N[nN][nN]": ["ymd"],
    "MN": ["my"],
    "M[nN]": ["md"],
}


def split_date(text: str) -> tuple[str, float]:
    """Return the text of a cell's day, and the seconds to add to that day's start.

    >>> split_date("Jan 4, 2021 1:00 AM")
    ('jan 4, 2021', 3600.0)
    """
    text = text.strip()
    if len(text) > MAX_LENGTH:
        return "", math.nan
    try:
        moment = iso_moment(text)
        return NO_DAY, moment.timestamp() if moment.year in YEARS else math.nan
    except ValueError:
        text = text.lower()
    clock = CLOCK.search(text)
    if not clock:
        return text, 0.0
    day = text[: clock.start()] + text[clock.end() :]
    return day or NO_DAY, clock_seconds(clock)


def iso_moment(text: str) -> datetime:
    """Read a date that is written as ISO 8601 says, or raise a ValueError."""
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        odd = ODD_FRACTION.fullmatch(text)
        if not odd:
            raise
        day, hour, minute, second, fraction, zone = odd.groups("")
        clock = f"{hour}:{minute or '00'}:{second or '00'}.{fraction or '0'}"
        moment = datetime.fromisoformat(day + clock + zone)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def certain_seconds(text: str) -> float:
    """Read a date that needs no other cell to tell its order, or return NaN."""
    try:
        return iso_moment(text.strip()).timestamp()  # of any year, as 9999-12-31 may be wanted
    except ValueError:
        day, seconds = split_date(text)
    starts = {start for start in read_day(day) if not math.isnan(start)}
    return starts.pop() + seconds if len(starts) == 1 else math.nan


def clock_form(text: str) -> str:
    """Return the form of a bare time of day, which could be a duration too; or else "".

    >>> clock_form("7:55"), clock_form("07:55:10"), clock_form("24:10")
    ('h:mm', 'hh:mm:ss', '')
    """
    match = BARE_CLOCK.fullmatch(text.strip())
    if not match:
        return ""
    return "h" * len(match["hour"]) + (":mm:ss" if match["second"] else ":mm")


def clock_seconds(clock: re.Match[str]) -> float:
    """Return the seconds since midnight in UTC."""
    hour, minute, second, half, sign, zone_hour, zone_minute = clock.groups("0")
    hours = int(hour)
    if half == "a":
        hours = hours % 12
    elif half == "p":
        hours = hours % 12 + 12
    ahead_of_utc = 60 * int(zone_hour) + int(zone_minute)
    if sign == "-":
        ahead_of_utc = -ahead_of_utc
    minutes = 60 * hours + int(minute) - ahead_of_utc
    return 60 * minutes + float(second)


@functools.lru_cache(maxsize=50_000)  # more days than a century has
def read_day(text: str) -> tuple[float, ...]:
    """Return a day's start under each of the ORDERS. A reading that cannot be right is NaN.

    >>> read_day("13/01/1970")
    (1036800.0, nan, nan, nan, nan)
    """
    shape, numbers = parts_of(text)
    for pattern, order in CERTAIN_SHAPES.items():
        if re.fullmatch(pattern, shape):
            return (midnight(order, numbers),) * len(ORDERS)
    readings = dict.fromkeys(ORDERS, math.nan)
    for pattern, orders in AMBIGUOUS_SHAPES.items():
        if re.fullmatch(pattern, shape):
            readings |= {order: midnight(order, numbers) for order in orders}
    return tuple(readings.values())


def parts_of(text: str) -> tuple[str, list[int]]:
    """Return a day's shape and its numbers. A quarter or a school year becomes a month."""
    parts = re.findall(r"\d+|[^\d\s,./-]+", FILLER.sub(" ", text))
    shape = "".join(map(shape_of, parts))
    numbers = [int(part) if part.isdecimal() else MONTHS.get(part, 0) for part in parts]
    if shape in ("nM", "NM"):  # 22-Jan leaves the same doubt as Jan 22
        return shape[::-1], numbers[::-1]
    if shape in ("Yqn", "qnY"):
        year = numbers[shape.index("Y")]
        quarter = numbers[shape.index("n")]
        return "Yn", [year, 3 * (quarter - 1) + 1]
    if shape in ("YN", "YY") and (numbers[1] - numbers[0]) % 100 == 1:
        # 2018/19 falls in December 2018. 2003/04 may be April, which keeps the years in order too.
        year, second = numbers
        return "Yn", [year, second if 1 <= second <= 12 else 12]
    return shape, numbers


def shape_of(part: str) -> str:
    """Return the letter for one part of a date; q is the letter of a quarter."""
    if part.isdecimal():
        return {1: "n", 2: "N", 4: "Y"}.get(len(part), "?")
    if part in MONTHS:
        return "M"
    return "q" if part == "q" else "?"


def midnight(order: str, numbers: list[int]) -> float:
    """Return the start of a day, or NaN if there is none. A month alone means its first day."""
    given = dict(zip(order, numbers, strict=True))
    year = given.get("y", YEARLESS)
    if year < 100:
        year = LAST_SHORT_YEAR - (LAST_SHORT_YEAR - year) % 100
    if year not in YEARS:
        return math.nan
    try:
        return datetime(year, given["m"], given.get("d", 1), tzinfo=UTC).timestamp()
    except ValueError:
        return math.nan


def is_date(text: str) -> bool:
    """Say whether a cell is a date or a time, in any order."""
    day, seconds = split_date(text)
    return any(not math.isnan(start + seconds) for start in read_day(day))
