"""Read a number as a spreadsheet shows it."""

import math
import re
import unicodedata

CURRENCY = (
    r"[A-Z]{0,3}[$¢£¤¥\u20a0-\u20c0]|(?:kr|Rs|Rp)\.?"
    r"|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|BRL|MXN|ZAR"
)
WORD = r"[^\W\d_]+"
NUMBER = re.compile(
    rf"""
    (?P<sign>[-+(]?) \s* (?P<currency>(?:{CURRENCY})?) \s* (?P<late_sign>[-(]?) \s*
    (?P<digits>[.,]?\d(?:[.,'\s]?\d)*+\.?) (?P<exponent>(?:[eE][-+]?\d+)?) (?P<end>[-)]?) \s*
    (?P<unit>
        (?: {CURRENCY} | % | ° | (?:°|(?i:sq|square|cu|cubic|fl)\.?\s)? {WORD} [23]? \.? )?
        (?: \s? (?:/\s?|per\s) {WORD} [23]? \.? )?
    ) (?P<late_end>\)?)
    """,
    re.VERBOSE,
)
ZERO = re.compile(rf"({CURRENCY})\s*-|-\s*({CURRENCY})")  # as the accounting format shows it
MULTIPLES = {"k": "e3", "m": "e6", "b": "e9", "bn": "e9"}  # only of money: 5 m is a length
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
    text = text.removeprefix("'")
    match = NUMBER.fullmatch(text) if len(text) < 400 else None
    if not match:
        if zero := ZERO.fullmatch(text):
            return 0.0, 0.0, singular(zero[1] or zero[2])
        return TRUTHS.get(text.lower(), NOT_A_NUMBER)
    sign, currency, late_sign, digits, exponent, end, unit, late_end = match.groups()
    if (minus := SIGNS.get(sign + late_sign + end + late_end)) is None:
        return NOT_A_NUMBER
    if currency and not exponent and unit.lower() in MULTIPLES:
        exponent, unit = MULTIPLES[unit.lower()], ""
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
    """Write a unit so that "1 year" agrees with "2 Years", and "sq. ft" with "sqft"."""
    unit = unit.casefold().replace(".", "").replace(" ", "")
    if unit in SYNONYMS:
        return SYNONYMS[unit]
    return unit.removesuffix("s") if len(unit) > 2 else unit


def is_symbol(unit: str) -> bool:
    """Say whether a unit is money or percent, which spreadsheets add and remove as a format."""
    return unit == "%" or bool(re.fullmatch(CURRENCY, unit, re.IGNORECASE))
