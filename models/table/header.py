"""Find the training columns in a later array or frame, by name or by position."""

from dataclasses import dataclass

from .cells.words import match_headings


@dataclass
class Header:
    """The training table's column names, in their original order."""

    names: list[str]
    used: list[str]  # that the model reads
    dropped: list[str]  # that the user said were not predictors
    is_named: bool
    is_ordered: bool = True

    def locate(self, names: list[str] | None, width: int, owner: str) -> dict[str, int]:
        """Return the position of each used column, in a table that may have no names."""
        if names is not None and (self.is_named or not self.is_ordered):
            return self.by_name(names)
        if not self.is_ordered:
            raise ValueError("a format-1 model does not know its columns' order; pass a data frame")

        layouts = [self.names, [name for name in self.names if name not in self.dropped]]
        if self.is_named:
            layouts.append(self.used)
        for layout in layouts:
            if len(layout) == width:
                positions = {name: position for position, name in enumerate(layout)}
                return {name: positions[name] for name in self.used}
        raise ValueError(
            f"X has {width} features, but {owner} is expecting {len(self.names)} features as "
            "input, one for each training column"
        )

    def by_name(self, names: list[str]) -> dict[str, int]:
        """Return the position of each used column among these names."""
        positions = dict(zip(self.used, match_headings(self.used, names), strict=True))
        lacking = [name for name, position in positions.items() if position < 0]
        if lacking:
            raise ValueError(f"X lacks the columns {lacking}")
        return positions
