"""The options that settle what a data file leaves open, declared once for Python, config and the command line."""

from dataclasses import dataclass
from typing import Any, ClassVar, Literal, get_args

from sievelab.errors import SievelabError
from sievelab.notation import Notation
from sievelab.options import option

Format = Literal["text", "xlsx", "parquet", "gct", "geo", "arff", "svmlight", "nips", "mat", "r", "h5ad"]
Orientation = Literal["samples-in-rows", "features-in-rows"]
Decimal = Literal["point", "comma"]
ClsCodes = Literal["number", "appearance"]


@dataclass(frozen=True)
class ReadOptions:
    """None leaves the matter to the file. Each field is a keyword of `read_dataset`, and a flag."""

    __pydantic_config__: ClassVar[dict[str, Any]] = {"extra": "forbid", "coerce_numbers_to_str": True}

    format: Format | None = option(None, "the format, if the file's name and contents mislead")
    orientation: Orientation | None = option(None, "what a row of the table is")
    header: bool | None = option(None, "whether the table's first row holds names")
    id_column: str | None = option(None, "the column that names the rows, or 'none'", "NAME")
    ignore: tuple[str, ...] = option((), "a column or row that is not data (repeatable)", "NAME")
    missing: tuple[str, ...] = option((), "a further word or number for a missing value (repeatable)", "WORD")
    categorical: tuple[str, ...] = option((), "a covariate whose numbers are codes for categories (repeatable)", "NAME")
    numeric: tuple[str, ...] = option((), "a covariate whose numbers are counts or grades (repeatable)", "NAME")
    delimiter: str | None = option(None, "the character between cells, or 'tab' or 'space'", "CHARACTER")
    decimal: Decimal | None = option(None, "the decimal mark")
    encoding: str | None = option(None, "the text encoding, if not UTF-8, UTF-16 or Windows-1252", "NAME")
    sheet: str | None = option(None, "the sheet, the MATLAB or R variable, or the AnnData layer", "NAME")
    labels_sheet: str | None = option(None, "the sheet of the label file", "NAME")
    labels_decimal: Decimal | None = option(None, "the decimal mark of the label file")
    n_features: int | None = option(None, "the number of features of a sparse file", "N")
    sample_column: tuple[str, ...] = option(
        (), "the column of a long table that names the samples (repeatable)", "NAME"
    )
    feature_column: tuple[str, ...] = option(
        (), "the column of features in a long table or a sample's file (repeatable)", "NAME"
    )
    value_column: str | None = option(None, "the column of values in a long table or a sample's file", "NAME")
    pattern: str | None = option(None, "the samples' files in a folder, such as '*.counts.txt'", "GLOB")
    cls_codes: ClsCodes | None = option(None, "how a CLS file's codes follow its names: 0 first, or as they appear")

    @property
    def notation(self) -> Notation:
        return Notation(marks=self.missing)

    def __post_init__(self) -> None:
        choices = {"format": Format, "orientation": Orientation, "cls_codes": ClsCodes}
        choices |= {"decimal": Decimal, "labels_decimal": Decimal}
        for name, kind in choices.items():
            if getattr(self, name) not in (None, *get_args(kind)):
                raise SievelabError(f"{name} must be one of {', '.join(get_args(kind))}, not {getattr(self, name)!r}")
        for name in ("ignore", "missing", "categorical", "numeric", "sample_column", "feature_column"):
            given = getattr(self, name)
            object.__setattr__(self, name, (given,) if isinstance(given, str) else tuple(map(str, given)))
        if self.header not in (None, True, False):
            raise SievelabError(f"header must be True or False, not {self.header!r}")
        if self.n_features is not None and self.n_features < 1:
            raise SievelabError(f"the number of features must be at least 1, not {self.n_features}")
        if self.delimiter not in (None, "tab", "space", "\\t") and not _separates(str(self.delimiter)):
            raise SievelabError(f"the delimiter must be one ASCII character, 'tab' or 'space', not {self.delimiter!r}")


def _separates(mark: str) -> bool:
    return len(mark) == 1 and mark.isascii() and mark not in '"\r\n\0'
