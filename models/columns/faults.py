"""What is wrong with a table, kept in parts so that Python and the commands can each word it."""

from dataclasses import dataclass, field

IN_PYTHON = {
    "missing": "pass missing={0!r}",
    "order": "rearrange this, lowest first: order={0!r}",
    "categorical": "make {0[0]!r} a categorical",
    "drop": "drop {0[0]!r}",
}


@dataclass
class Fault:
    """One thing wrong, where it first shows, and the ways out."""

    cause: str
    row: int | None = None
    remedies: dict[str, list[str]] = field(default_factory=dict)  # a setting, and its values

    def __str__(self) -> str:
        place = "" if self.row is None else f"row {self.row}: "
        ways = [IN_PYTHON[setting].format(values) for setting, values in self.remedies.items()]
        return place + self.advised(ways)

    def advised(self, ways: list[str]) -> str:
        """Return the cause, followed by the ways out."""
        return f"{self.cause}; {', or '.join(ways)}" if ways else self.cause


class TableError(ValueError):
    """Its arguments are every Fault that was found."""

    def __str__(self) -> str:
        return ". Also, ".join(map(str, self.args))


class Faults:
    """Gathers faults, so that one run can report them all.

    Each `with faults:` inside `with Faults() as faults:` notes a TableError and carries on. The
    outer block then raises them together.
    """

    def __init__(self) -> None:
        self.found: list[Fault] = []
        self.depth = 0

    def __enter__(self) -> "Faults":
        self.depth += 1
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        self.depth -= 1
        if isinstance(error, TableError):
            self.found += error.args
        elif error:
            return False
        if self.found and not self.depth:
            raise TableError(*self.found) from None
        return True
