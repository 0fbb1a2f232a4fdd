"""Read one length of time, in seconds: 24:10, 25:28:00, or pandas' 12 days 17:00:00."""

import math
import re
from datetime import timedelta

DURATION = re.compile(
    r"""
    (?: (?P<days> -?\d{1,6} ) \s days? ,? \s* )?
    (?: (?P<sign> [-+]? ) (?: (?P<hours> \d{1,6} ) : (?=[0-5]\d:) )?
        (?P<minutes> \d{1,6} ) : (?P<seconds> [0-5]\d (?:\.\d+)? ) )?
    """,
    re.VERBOSE,
)


def read_duration(text: str) -> float:
    """Return the seconds, or NaN. Two parts are minutes and seconds, as on a stopwatch.

    >>> read_duration("24:10"), read_duration("25:00:00"), read_duration("-1 days +23:00:00")
    (1450.0, 90000.0, -3600.0)
    """
    match = DURATION.fullmatch(text.strip())
    if not match or not match[0]:
        return math.nan
    days, sign, hours, minutes, seconds = match.groups("0")
    clock = timedelta(hours=int(hours), minutes=int(minutes), seconds=float(seconds))
    if sign == "-":
        clock = -clock
    return (timedelta(days=int(days)) + clock).total_seconds()
