"""How a file writes its numbers. Values, outcomes and covariates are all read by this one parser."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "n.a", "#n/a", "#na", "<na>", "nan", "-nan", "null", "?", ".", "-", "--", "'--", "–", "—"}
)
"""In lower case."""
SPACES = " \t\u00a0\u202f\u2009\u200b"
NUMBER = r"[-+]?(([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?|[iI]nf|INF|[iI]nfinity)"
"""As programs write one."""
BOUNDS = ("<", "≤", ">", "≥")
_BOUND_SIGNS = "".join(BOUNDS) + "=" + SPACES
_GAPS = " '’\u00a0\u202f\u2009"
_NUMBER = re.compile(NUMBER)
_GROUPED = re.compile(rf"[-+]?[1-9][0-9]{{0,2}}([,{_GAPS}][0-9]{{3}})+(\.[0-9]*)?")
_EITHER = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
"""Three decimals, or thousands."""
_PROOFS = {
    mark: re.compile(rf"[-+−]?([\d{other}{_GAPS}]*[{mark}]\d+([eE][-+]?\d+)?|\d{{1,3}}([{other}]\d{{3}}){{2,}})")
    for mark, other in (".,", ",.")
}
_SWAP_MARKS = str.maketrans(".,", ",.")


@dataclass(frozen=True)
class Notation:
    """
    >>> notation = Notation(marks=("-9", "n.d.")).fit([["1.200,5", "3,25"]])
    >>> [notation.read(cell) for cell in ("1.200,5", "<0,5", ">89", "-9,0", "N.D.", "1_1")]
    [1200.5, 0.25, 89.0, -9.0, nan, None]
    """

    decimal: str = "."
    certain: bool = False
    """Whether the decimal mark is so certain that the other mark may be read as grouping thousands."""
    given: bool = False
    """Whether the user named the decimal mark."""
    usual: str = "."
    """The decimal marks that the file's delimiter makes likely."""
    marks: tuple[str, ...] = ()
    """The words and numbers of `--missing`."""
    doubt: str = ""
    """A cell that could have three decimals or a thousands separator, if nothing shows which."""

    def named(self, decimal: str | None) -> Self:
        """With the decimal mark that a flag names as 'point' or 'comma', if it does."""
        if decimal is None:
            return self
        return replace(self, decimal="." if decimal == "point" else ",", certain=True, given=True, doubt="")

    def fit(self, columns: Iterable[Iterable[str]]) -> Self:
        """With the decimal mark that these cells prove. If they prove none, one that was certain stays."""
        if self.given:
            return self
        proofs, doubts, whole = dict.fromkeys(".,", 0), [], []
        for column in columns:
            cells = [cell.strip(_BOUND_SIGNS) for cell in column]
            either = list(filter(_EITHER.fullmatch, cells))
            whole.append(any(cell.lstrip("-").isdigit() and cell != "0" for cell in cells))
            doubts += [(cell, whole[-1]) for cell in either[:1]]
            for mark, proof in _PROOFS.items():
                proofs[mark] += sum(bool(proof.fullmatch(cell)) and not _EITHER.fullmatch(cell) for cell in cells)
        # A few cells such as the map position 1.2, or a list 3,4, prove nothing against many doubtful columns.
        mark = max(proofs, key=proofs.__getitem__)
        if (proofs[mark] and all(cell[-4] == mark for cell, _ in doubts)) or proofs[mark] > len(doubts):
            return replace(self, decimal=mark, certain=True, doubt="")
        if self.certain:
            return self
        mark = doubts[0][0][-4] if doubts else "."
        for cell, among_whole in doubts:
            # Counts with a separator sit among whole numbers. Ids and a label account for two columns of those.
            counts = self.usual != "." and (among_whole or sum(whole[1:]) > 1)
            if cell[-4] != mark or mark not in self.usual or counts:
                return replace(self, decimal=".", doubt=cell)
        return replace(self, decimal=mark, doubt="")

    @cached_property
    def missing(self) -> frozenset[str]:
        """The words for a missing value, in lower case."""
        return MISSING | {mark.strip().lower() for mark in self.marks}

    @cached_property
    def codes(self) -> list[float]:
        """The numbers for a missing value, infinity too."""
        plain = (mark.strip().replace("−", "-").replace(",", ".") for mark in self.marks)
        return [float(mark) for mark in plain if _NUMBER.fullmatch(mark)]

    def read(self, cell: str) -> float | None:
        """A cell's number, NaN for a word of `missing`, and None for text. `codes` are left to the caller.

        A value above a limit is taken at the limit, and one below a positive limit at half of it.
        """
        cell = cell.strip(SPACES)
        if (number := self._read_exact(cell)) is not None:
            return number
        if cell.lower() in self.missing:
            return math.nan
        if not cell.startswith(BOUNDS) or (limit := self._read_exact(cell.lstrip(_BOUND_SIGNS))) is None:
            return None
        return limit / 2 if cell[0] in "<≤" and limit > 0 else limit

    def has_one_group(self, cell: str) -> bool:
        """Whether it is read as thousands, where the other decimal mark would make it three decimals."""
        return not self.given and bool(_EITHER.fullmatch(cell)) and self.decimal not in cell

    def _read_exact(self, cell: str) -> float | None:
        cell = (cell.translate(_SWAP_MARKS) if self.decimal == "," else cell).replace("−", "-")
        if _GROUPED.fullmatch(cell) and (self.certain or "," not in cell):
            cell = re.sub(f"[,{_GAPS}]", "", cell)
        return float(cell) if _NUMBER.fullmatch(cell) else None
