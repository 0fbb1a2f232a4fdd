"""Read a number as a spreadsheet shows it."""

import math
import re
import unicodedata

CURRENCY = r"[A-Z]{0,3}[$¢£¤¥\u20a0-\u20c0]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|kr\.?"
NUMBER = re.compile(
    rf"""
    (?P<sign>[-+(]?) \s* (?P<currency>(?:{CURRENCY})?) \s* (?P<late_sign>[-(]?) \s*
    (?P<digits>[.,]?\d(?:[.,'\s]?\d)*+\.?) (?P<exponent>(?:[eE][-+]?\d+)?) (?P<end>[-)]?) \s*
    (?P<unit>(?:{CURRENCY}|%|°?[^\W\d_]+(?:/[^\W\d_]+)?[23]?\.?|°)?) (?P<late_end>\)?)
    """,
    re.VERBOSE,
)
# Digits with thousands marks (Indian pairs too), for a decimal point and for a decimal comma.
WITH_POINT = re.compile(r"(\d*|[1-9]\d{0,2}([,' ])(\d{2,3}\2)*\d{3})(\.\d*)?")
WITH_COMMA = re.compile(r"(\d*|[1-9]\d{0,2}([.' ])(\d{3}\2)*\d{3})(,\d+)?")
SIGNS = {"": "", "+": "", "-": "-", "()": "-"}
LOOKALIKES = str.maketrans("\u2212\u2013\u2019", "--'")  # a minus, a dash and a curly apostrophe
NOT_A_NUMBER = (math.nan, math.nan, "")
SYNONYMS = {"usd": "$", "us$": "$", "eur": "€", "gbp": "£", "st": "th", "nd": "th", "rd": "th"}
TRUTHS = {"true": (1.0, 1.0, ""), "false": (0.0, 0.0, "")}


def read_number(text: str) -> tuple[float, float, str]:
    """Return the value with a decimal point, the value with a decimal comma, and the unit.

    A reading that cannot be right is NaN. The whole column later settles which one counts.

    >>> read_number("2.400"), read_number("($1,318.50)"), read_number("7,5 kg")
    ((2.4, 2400.0, ''), (-1318.5, nan, '$'), (nan, 7.5, 'kg'))
    """
    if not (text := text.strip()).isascii():
        text = unicodedata.normalize("NFKC", text).translate(LOOKALIKES)
    match = NUMBER.fullmatch(text.removeprefix("'")) if len(text) < 400 else None
    if not match:
        return TRUTHS.get(text.lower(), NOT_A_NUMBER)
    sign, currency, late_sign, digits, exponent, end, unit, late_end = match.groups()
    if (minus := SIGNS.get(sign + late_sign + end + late_end)) is None:
        return NOT_A_NUMBER
    bare, point, comma = digits.replace(" ", "").replace("'", ""), math.nan, math.nan
    if WITH_POINT.fullmatch(digits):
        point = float(minus + bare.replace(",", "") + exponent)
    if WITH_COMMA.fullmatch(digits) and not (exponent and "." in digits):
        comma = float(minus + bare.replace(".", "").replace(",", ".") + exponent)
    if math.isinf(point) or math.isinf(comma) or (math.isnan(point) and math.isnan(comma)):
        return NOT_A_NUMBER
    return point, comma, singular(currency + unit)


def is_number(text: str) -> bool:
    """Say whether a cell is a number, bare or as money or percent."""
    point, comma, unit = read_number(text)
    return not (math.isnan(point) and math.isnan(comma)) and (not unit or is_symbol(unit))


def singular(unit: str) -> str:
    """Write a unit so that "1 year" agrees with "2 Years", and "1st" with "4th"."""
    unit = unit.casefold().removesuffix(".")
    if unit in SYNONYMS:
        return SYNONYMS[unit]
    return unit.removesuffix("s") if len(unit) > 2 else unit


def is_symbol(unit: str) -> bool:
    """Say whether a unit is money or percent, which spreadsheets add and remove as a format."""
    return unit == "%" or bool(re.fullmatch(CURRENCY, unit, re.IGNORECASE))
