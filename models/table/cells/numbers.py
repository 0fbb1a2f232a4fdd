"""Read one number as a spreadsheet shows it."""

import math
import re
import unicodedata
from typing import NamedTuple

MAX_LENGTH = 400  # characters; the largest float has 309 digits
# \u20a0 to \u20cf is the whole of Unicode's Currency Symbols block, so future signs are in it too.
CURRENCY = (
    r"[A-Z]{0,3}[$¢£¤¥\u20a0-\u20cf]|(?:kr|Rs|Rp)\.?"
    r"|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|BRL|MXN|ZAR"
)
WORD = r"[^\W\d_]+"
NUMBER = re.compile(
    rf"""
    (?P<sign> [-+(]? ) \s*
    (?P<currency> (?:{CURRENCY})? ) \s*
    (?P<late_sign> [-(]? ) \s*
    (?P<digits> [.,]? \d (?:[.,'\s]?\d)*+ \.? )
    (?P<exponent> (?:[eE][-+]?\d+)? )
    (?P<end> [-)]? ) \s*
    (?P<unit>
        (?: {CURRENCY} | % | ° | (?:°|(?i:sq|square|cu|cubic|fl)\.?\s)? {WORD} [23]? \.? )?
        (?: \s? (?:/\s?|per\s) {WORD} [23]? \.? )?
    )
    (?P<late_end> \)? )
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
SYNONYMS = {"usd": "$", "us$": "$", "eur": "€", "gbp": "£", "st": "th", "nd": "th", "rd": "th"}


class Number(NamedTuple):
    """A cell's value under each decimal mark. A reading that cannot be right is NaN."""

    point: float
    comma: float
    unit: str

    @property
    def value(self) -> float:
        """The value with a decimal point if there is one, and otherwise with a comma."""
        return self.comma if math.isnan(self.point) else self.point


NOT_A_NUMBER = Number(math.nan, math.nan, "")
TRUTHS = {"true": Number(1.0, 1.0, ""), "false": Number(0.0, 0.0, "")}


def read_number(text: str) -> Number:
    """Read a cell both ways. Which way counts is settled later, for its whole column.

    >>> read_number("2.400")
    Number(point=2.4, comma=2400.0, unit='')
    >>> read_number("($1,318.50)")
    Number(point=-1318.5, comma=nan, unit='$')
    """
    text = text.strip()
    if len(text) > MAX_LENGTH:
        return NOT_A_NUMBER
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(LOOKALIKES)
    text = text.removeprefix("'")  # a spreadsheet's mark for text
    match = NUMBER.fullmatch(text)
    if match:
        return from_parts(match)
    zero = ZERO.fullmatch(text)
    if zero:
        return Number(0.0, 0.0, singular(zero[1] or zero[2]))
    return TRUTHS.get(text.lower(), NOT_A_NUMBER)


def from_parts(match: re.Match[str]) -> Number:
    """Put a number together from what NUMBER found."""
    sign, currency, late_sign, digits, exponent, end, unit, late_end = match.groups()
    minus = SIGNS.get(sign + late_sign + end + late_end)
    is_amount = currency or unit or not digits.isdecimal()
    if minus is None or (end == "-" and not is_amount):  # 65- may be "65 and over"
        return NOT_A_NUMBER
    if currency and not exponent and unit.lower() in MULTIPLES:
        exponent = MULTIPLES[unit.lower()]
        unit = ""

    bare = digits.replace(" ", "").replace("'", "")
    point = comma = math.nan
    if WITH_POINT.fullmatch(digits):
        point = float(minus + bare.replace(",", "") + exponent)
    if WITH_COMMA.fullmatch(digits) and not (exponent and "." in digits):
        comma = float(minus + bare.replace(".", "").replace(",", ".") + exponent)
    number = Number(point, comma, singular(currency + unit))
    return number if math.isfinite(number.value) else NOT_A_NUMBER


def is_number(text: str) -> bool:
    """Say whether a cell is a number, bare or as money or percent."""
    number = read_number(text)
    return number is not NOT_A_NUMBER and (not number.unit or is_symbol(number.unit))


def singular(unit: str) -> str:
    """Write a unit so that "1 year" agrees with "2 Years", and "sq. ft" with "sqft"."""
    unit = unit.casefold().replace(".", "").replace(" ", "")
    if unit in SYNONYMS:
        return SYNONYMS[unit]
    if len(unit) <= len("ms"):  # which is not the plural of m
        return unit
    return unit.removesuffix("s")


def is_symbol(unit: str) -> bool:
    """Say whether a unit is money or percent, which spreadsheets add and remove as a format."""
    return unit == "%" or bool(re.fullmatch(CURRENCY, unit, re.IGNORECASE))
