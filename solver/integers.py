"""The whole numbers in an instance."""

from solver.errors import InvalidInstance, quote
from solver.limits import MAX_DIGITS

_TOO_BIG = 10**MAX_DIGITS


def read_integer(word: str, what: str) -> int:
    digits = word[1:] if word.startswith(("+", "-")) else word
    # int() alone would take `1_000` and other scripts' digits.
    if not (digits.isascii() and digits.isdigit()):
        raise InvalidInstance(f"{what} must be a whole number, got {quote(word)}")
    if len(digits) > MAX_DIGITS:
        raise _too_long(what)
    return int(word)


def require_positive(number: int, what: str) -> None:
    if abs(number) >= _TOO_BIG:
        raise _too_long(what)
    if number <= 0:
        raise InvalidInstance(f"{what} must be positive, got {number}")


def _too_long(what: str) -> InvalidInstance:
    return InvalidInstance(f"{what} is past the limit of {MAX_DIGITS} digits a number")
