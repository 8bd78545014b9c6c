"""Whether a table is long, with a row for each sample and feature, and which columns then hold what.

It is long where two columns that repeat cross, and few columns of numbers vary with both. It is read where their names
say which is which, and otherwise refused.

Subjects crossed with a column like `visit`, `tissue` or the label are repeated measures, and wide. A column with one
value for each sample describes the samples, and one with a value for each feature is annotation. `OlinkID` names the
features where an assay is on several panels. A pair may have several rows if they agree, and its feature or value was
named by a flag. A value that all of a protein's precursors share, as in DIA-NN's report, is the protein's.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from sievelab.datasets.readers import vocabulary
from sievelab.datasets.readers.request import Request
from sievelab.datasets.readers.table import Table
from sievelab.names import listing

SAMPLE = re.compile(f"{vocabulary.SAMPLE}{vocabulary.NAMING}?|(r?file|library|rcc)(id|name)?|bioreplicate")
FEATURE = re.compile(
    f"({vocabulary.FEATURE}|assay|analyte|target|(bio)?marker|cytokine|lipid|molecule|taxon|asv|proteingroup|precursor)"
    f"{vocabulary.NAMING}?"
)
MELTED = frozenset({"name", "key", "target"})
"""What tidyr, NanoString and qPCR call the features. Without a column like 'value', these words name anything."""
VALUE = re.compile(
    r"(raw|norm|normali[sz]ed|log2?|quantified|read|relative)?"
    r"(value|count|expression|expr|abundance|intensity|concentration|signal|ct|cq|tpm|fpkm|cpm|rfu)s?"
)
DESIGN = re.compile(
    r"(time|timepoint|visit|day|week|month|year|hour|dose|period|session|cycle|rep|replicate|tissue|region|site|cent(er|re)"
    r"|sex|gender|age|arm|plate|well|lane|row|col|column|block|stage|grade|genotype|strain|cohort|celltype|sampletype)"
    f"s?{vocabulary.NAMING}?|{'|'.join(vocabulary.GROUPING_NAMES)}"
)
"""Repeated measures cross such a column with the subjects, and are wide all the same."""
MOST_COLUMNS = 500
FEW_VALUES = 8
FLAGS = "--sample-column, --feature-column and --value-column"


@dataclass(frozen=True)
class Roles:
    samples: list[int]
    features: list[int]
    value: int


def find_roles(table: Table, request: Request) -> Roles | None:
    """None for a wide table. One that may be long is refused, unless its names or the user's flags settle it."""
    options, source = request.options, table.grid.source
    samples = [table.named_column(name, "--sample-column") for name in options.sample_column]
    features = [table.named_column(name, "--feature-column") for name in options.feature_column]
    asked = bool(samples or features)
    labelled = sum(request.is_labelled(table.name(j)) for j in table.words if not table.wordy_columns[j])
    wide = options.orientation or labelled > max(np.sum(~table.wordy_columns) / 4, 1) or len(table.attributes) > 1
    if not asked and (wide or not 3 <= table.columns.size <= MOST_COLUMNS):
        return None
    coarser: list[int] = []
    if not (samples and features):
        keys = Keys(table, request, samples, features)
        pair = next((pair for pair in product(keys.of_samples, keys.of_features) if keys.cross_as_named(*pair)), None)
        if (
            pair is None
            and (crossed := keys.find_crossing())
            and not (pair := keys.settle(*crossed, asked or bool(options.value_column)))
        ):
            cause = f"with a row for each {_names(table, crossed[:1])} and {_names(table, crossed[1:])}. Name its"
            raise source.error(
                f"looks like a long table, {cause} columns with {FLAGS}. If it is wide, give --orientation."
            )
        if pair is None and (lone := keys.find_lone_features()) is not None:
            raise source.error(
                f"looks like a long table, as each {table.name(lone)!r} has many rows, but no column names the samples."
                f" Add one, and name the columns with {FLAGS}."
            )
        if pair is None and (asked or (options.value_column and not keys.own_ids)):
            raise source.error(f"to read it as a long table, give {FLAGS}. It has {_names(table, table.words)}.")
        if pair is None:
            return None
        coarser = [] if features else [j for j in keys.of_features if keys.levels[j] < keys.levels[pair[1]]]
        samples, features = samples or [pair[0]], features or [pair[1]]
    if options.value_column:
        named = values = [table.named_column(options.value_column, "--value-column")]
    else:
        values = _varying(table, samples, features)
        named = [j for j in values if table.words.get(j) == "npx"]
        named = named or [j for j in values if VALUE.fullmatch(table.words.get(j, "")) and len(values) <= FEW_VALUES]
    if len(named or values) != 1:
        raise source.error(f"looks like a long table. Name the values with --value-column: {_names(table, values)}.")
    if len({*samples, *features, *(named or values)}) <= len(samples) + len(features):
        raise source.error(f"{FLAGS} must name different columns.")
    value = (named or values)[0]
    shared = ([j] for j in coarser if not _varies(table.numbers(value), table.codes([*samples, j])))
    return Roles(samples, next(shared, features), value)


class Keys:
    """The columns that could name samples or features, and how they cross."""

    def __init__(self, table: Table, request: Request, samples: list[int], features: list[int]) -> None:
        self.table, self.size, words = table, table.rows.size, table.words
        fields = {table.find_column(name) for name in request.sample_fields}
        # A heading that recurs, as 'call' beside each array, is not that of samples or features.
        wordy = table.texts([j for j in words if table.wordy_columns[j] and list(words.values()).count(words[j]) == 1])
        melted = any(map(VALUE.fullmatch, words.values()))
        samples = samples[:1] or [j for j in words if SAMPLE.fullmatch(words[j])]
        samples = samples or [j for j in wordy if all(map(request.is_labelled, wordy[j][:50]))]
        features = features[:1] or [j for j in words if (melted if words[j] in MELTED else FEATURE.fullmatch(words[j]))]
        whole = [j for j in {*list(words)[:4], *features} if not (table.numbers(j) % 1 > 0).any()]
        self.codes = {column: table.codes([column]) for column in sorted({*wordy, *whole, *samples})}
        self.levels = levels = {column: int(codes.max()) + 1 for column, codes in self.codes.items()}
        self.own_ids = any(levels[j] == self.size for j in (*wordy, *samples))
        self.design = {j for j in levels if j in fields or DESIGN.fullmatch(words.get(j, ""))}
        in_runs = [j for j in whole if np.count_nonzero(np.diff(self.codes[j])) < levels[j]]
        self.sure = {*wordy, *samples, *in_runs}
        """Other whole numbers may be counts."""
        self.of_samples = sorted(samples, key=lambda j: (-levels[j], not words.get(j, "").startswith("sample")))
        # Of equally fine columns, a protein's name says more than its accession.
        self.of_features = sorted(
            (j for j in features if j in levels and j not in fields),
            key=lambda j: (-levels[j], words.get(j, "").startswith(("olink", "uniprot"))),
        )

    def count_pairs(self, first: int, second: int) -> int:
        return int(np.unique(self.codes[first] * self.levels[second] + self.codes[second]).size)

    def cross(self, first: int, second: int) -> bool:
        """Neither comes close to determining the other. Of counts, no pair recurs though chance would repeat some."""
        pairs = self.count_pairs(first, second)
        if {first, second} <= self.sure:
            return pairs > 1.2 * max(self.levels[first], self.levels[second])
        alike = [(sizes := np.bincount(self.codes[j])) @ (sizes - 1.0) for j in (first, second)]
        by_chance = alike[0] * alike[1] / max(2 * self.size * (self.size - 1), 1)
        complete = pairs == self.levels[first] * self.levels[second] > max(self.levels[first], self.levels[second])
        return bool(self.sure & {first, second}) and pairs == self.size and (by_chance > 3 or complete)

    def cross_as_named(self, sample: int, feature: int) -> bool:
        if self.levels[self.of_samples[0]] == self.size or sample == feature:
            return False
        word, count = self.table.words.get(feature), self.levels[feature]
        if self.levels[sample] == 1:
            fits = count > self.size / 2 and (word not in MELTED or self.table.words[sample].startswith("sample"))
        else:
            fits = self.cross(sample, feature) and (word != "target" or count > 2)
        values = [self.table.words.get(j) for j in _varying(self.table, [sample], [feature])] if fits else []
        return fits and ("npx" in values or len(values) <= max(FEW_VALUES, 0 if self.own_ids else count))

    def find_crossing(self) -> tuple[int, int] | None:
        """Two columns that only together tell the rows apart, beside few columns of values."""
        repeating = sorted(
            (j for j in self.levels if 2 <= self.levels[j] <= self.size / 1.2), key=self.levels.__getitem__
        )
        for pair in () if self.own_ids else combinations(sorted(repeating[-12:]), 2):
            if self.count_pairs(*pair) > 0.9 * self.size and self.cross(*pair):
                values = [self.table.words.get(j, "") for j in _varying(self.table, [pair[0]], [pair[1]])]
                fewest = min(self.levels[j] for j in pair)
                few = 0 < len(values) <= max(FEW_VALUES, fewest) and fewest > 2
                lone = len(values) == 1 or (few and any(map(VALUE.fullmatch, values)))
                if (lone and fewest > 2) if self.design.intersection(pair) else (lone or few):
                    return pair
        return None

    def settle(self, first: int, second: int, asked: bool) -> tuple[int, int] | None:
        """The samples and the features, if one of the two is known and a single column of values leaves no doubt."""
        sample, feature = (second, first) if second in self.of_samples or first in self.of_features else (first, second)
        plain = self.count_pairs(first, second) == self.size and len(_varying(self.table, [first], [second])) == 1
        plain &= self.levels[feature] > 2 and not self.design & {first, second}
        known = sample in self.of_samples or feature in self.of_features
        return (sample, feature) if known and feature not in self.of_samples and (asked or plain) else None

    def find_lone_features(self) -> int | None:
        """A column of features that recur beside a column of values, as a wide table's do not."""
        numbers = [j for j in self.table.words if not self.table.wordy_columns[j] and j not in self.design]
        numbers = [j for j in numbers if not vocabulary.is_serial(self.table.numbers(j))]
        named = any(VALUE.fullmatch(self.table.words[j]) for j in numbers) and len(numbers) <= FEW_VALUES
        wordy = [j for j in self.levels if self.table.wordy_columns[j] and j not in {*self.design, *self.of_samples}]
        found = [j for j in wordy if j in self.of_features or (len(numbers) == 1 and self.levels[j] > FEW_VALUES)]
        long = (named or len(numbers) == 1) and not self.own_ids
        return next((j for j in found if long and 2 <= self.levels[j] <= self.size / 2), None)


def _varying(table: Table, samples: list[int], features: list[int]) -> list[int]:
    """The columns with numbers that belong to neither the sample nor the feature, and do not count the rows."""
    sides = table.codes(samples), table.codes(features)
    return [
        column
        for column in table.columns_except([*samples, *features]).tolist()
        if all(_varies(table.numbers(column), codes) for codes in sides)
        and (VALUE.fullmatch(table.words.get(column, "")) or not vocabulary.is_serial(table.numbers(column)))
    ]


def _varies(values: np.ndarray, codes: np.ndarray) -> bool:
    known = ~np.isnan(values)
    one = np.empty(codes.max() + 1)
    one[codes[known]] = values[known]
    return bool((one[codes[known]] != values[known]).any()) or codes.max() + 1 == codes.size


def _names(table: Table, columns: Iterable[int]) -> str:
    return listing(map(table.name, columns))
