"""The season, the weekday and the time of day, as numbers for the learner."""

import numpy as np

HOUR = 3600
DAY = 24 * HOUR
YEAR = 365.2425 * DAY
FIRST_WEEKDAY = 3  # 1 January 1970 was a Thursday
MIN_DAYS = 3  # different ones, to see any cycle
MIN_YEARS = 1.25  # with less overlap, the season cannot be told from the trend
MIN_WEEKS = 2  # so that each weekday can come twice


def find_cycles(seconds: np.ndarray) -> list[str]:
    """Return the cycles that these dates go round often enough to tell them from the trend."""
    seconds = seconds[~np.isnan(seconds)]
    days = np.unique(seconds // DAY)
    if len(days) < MIN_DAYS:
        return []
    allowed = {
        "year": np.ptp(seconds) > MIN_YEARS * YEAR,
        "week": np.ptp(days) >= 7 * MIN_WEEKS and np.diff(days).min() < 7,
        "day": np.ptp(seconds % DAY) > HOUR,  # more than a change of the clocks
    }
    return [cycle for cycle, is_allowed in allowed.items() if is_allowed]


def cycle_numbers(seconds: np.ndarray, cycle: str) -> list[np.ndarray]:
    """Return the season as a point on a circle, the weekday from Monday, or the time of day."""
    if cycle == "year":
        angle = 2 * np.pi * seconds / YEAR
        return [np.sin(angle), np.cos(angle)]
    if cycle == "week":
        return [(seconds // DAY + FIRST_WEEKDAY) % 7]
    return [seconds % DAY]
