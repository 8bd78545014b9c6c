"""Times to an event, some of them censored."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

import numpy as np

from sievelab.arrays import Indices, Mask, Matrix, Vector
from sievelab.columns import Column
from sievelab.errors import SievelabError
from sievelab.names import class_key, counted, flags, listing
from sievelab.options import option
from sievelab.task.labels import Labelled, heading_words, label_column, thinned
from sievelab.task.outcomes.outcome import Calibration, ClassWeight, Outcome, Reading, Words
from sievelab.task.predictions import Predictions

if TYPE_CHECKING:
    from sievelab.solvers.losses import Loss
    from sievelab.solvers.ridge import Regression

EVENTS = "dead|deceased|died|death|event|relapsed?|recurr(ed|ence)|progress(ed|ion)|recurred/progressed"
CENSORED = "alive|living|censored|no ?event|(disease|event|relapse|progression)[ _-]?free"
"""Cells that say what happened, under any heading."""

ANSWERS = dict.fromkeys(["1", "yes", "y", "true", "t"], True) | dict.fromkeys(["0", "no", "n", "false", "f"], False)
"""Cells that only answer their heading."""

EVENT_WORDS = f"{EVENTS}|events|deaths|metastasis|failure|status|fu?stat|delta|os|pfs|dfs|rfs|efs|dss|dmfs|pfi|dfi"
FILLER_WORDS = "is|has|had|any|all|cause|overall|distant|observed|occurred|ind|indicator|flag"
"""A heading of event words, and at most these beside them, asks whether the event occurred. Any other may ask the
opposite, as CNSR does, and as vital_status and overall_survival do in some registries."""

EVENT_NOTE = "The event is"

OTHER_UNIT = 6
"""Years and months differ by more than this, and the hazards of two cohorts of one disease by less."""

FEWEST_EVENTS = 7
"""One to test on, and more than one for each inner fold."""


@dataclass(frozen=True)
class SurvivalOptions:
    time: str | None = option(
        None, "for survival: the time to the event or to censoring; or a column for each", "COLUMN[,COLUMN]"
    )
    event: str | None = option(None, "whether the event occurred: 0/1, 1/2, yes/no, dead/alive", "COLUMN")
    event_value: str | None = option(None, "the values that mark the event, where that is unclear", "VALUE[,VALUE]")
    horizon: float | None = option(
        None, "when survival is predicted; default: the median time of the training events", "TIME", ge=0
    )


@dataclass(frozen=True)
class Breslow:
    """The scores are logarithms of relative hazards."""

    times: Vector
    """Of the training events, rising."""
    cumulative_hazard: Vector
    """At each of those times, for a score of 0. After the last it stays as it is."""

    def predict(self, scores: np.ndarray) -> Predictions:
        return Predictions(scores, baseline=self)

    def survival(self, scores: Vector, horizon: float) -> Vector:
        hazard = np.append(0.0, self.cumulative_hazard)[np.searchsorted(self.times, horizon, "right")]
        return np.exp(-hazard * np.exp(np.minimum(scores, 300)))


@dataclass(frozen=True)
class SavedBreslow:
    kind: Literal["breslow"]
    horizon: float
    times: list[float]
    cumulative_hazard: list[float]

    def restore(self, classes: Sequence[str]) -> tuple["Survival", Breslow]:
        if classes or not 0 < len(self.times) == len(self.cumulative_hazard):
            raise ValueError("the classes do not suit the link" if classes else "the hazard lacks a time")
        link = Breslow(np.array(self.times), np.array(self.cumulative_hazard))
        return Survival(np.empty(0, bool), np.empty(0), self.horizon, link), link


@dataclass(frozen=True, eq=False)
class Survival(Outcome):
    event: Mask
    """False where the time is that of censoring."""
    time: Vector
    horizon: Any = None
    """When survival is predicted and judged; by default the median time of the events. A part keeps the whole's."""
    baseline: Breslow | None = None
    """Of a saved model, which has no samples."""

    family = "survival"
    kinds: ClassVar = {"survival": "survival times"}
    Options, Saved = SurvivalOptions, SavedBreslow
    figures = ("risk_groups", "horizon")
    implied_by = ("time", "event")

    def __post_init__(self) -> None:
        if self.horizon is None and self.event.any():
            object.__setattr__(self, "horizon", float(np.median(self.time[self.event])))

    @classmethod
    def wanted_columns(cls, options: SurvivalOptions) -> tuple[str, list[str]]:
        """A comma before a space is part of a name."""
        if not (options.time and options.event):
            raise SievelabError("survival takes both --time COLUMN and --event COLUMN.")
        if len(times := re.split(",(?! )", options.time)) > 2:
            raise SievelabError(f"--time takes one column, or one for events and one for censoring: {listing(times)}.")
        return options.event, times

    @classmethod
    def read(cls, data: Labelled, options: SurvivalOptions, like: Self | None = None) -> Reading:
        label, names = cls.wanted_columns(options)
        status, samples = label_column(data, label, with_dropped=True), label_column(data, label).samples
        cells, event = np.array(status.labels()), read_events(status, options.event_value)
        time, notes = _read_times([data.column(name, with_dropped=True) for name in names], event)
        present, timed, stated = np.isin(status.samples, samples), ~np.isnan(time), cells != ""
        used, states = present & timed & stated, np.where(event, "events", "censored samples")
        if state := thinned(states[used].tolist(), states[stated & ~used].tolist()):
            raise _thinning(data, names, state, stated & (states == state), used, timed)
        for other in _other_times(data, names, EVENTS):
            if (
                np.mean(other.numbers()[used & event] > time[used & event]) > 0.1
                and np.isnan(other.numbers()[~event]).all()
            ):
                both = flags("--time", [f"{other.name},{names[0]}"])
                raise other.error(f"has later times for the events than {names[0]!r} has, so give {both}")
        if event[used].all() and (unstated := timed & ~stated).sum() > max(used.sum() / 10, 1):
            raise status.error(
                f"marks events alone, and is missing for {unstated.sum():,} samples that have a time. If those were"
                " censored, write that; if nothing is known of them, remove them from the file."
            )
        y = cls(event[used], time[used], like.horizon if like and options.horizon is None else options.horizon)
        if (events := y.event.sum()) < (1 if like else FEWEST_EVENTS):
            found = f"{counted(events, 'event')}, and the folds need {FEWEST_EVENTS}" if events else "no event"
            raise status.error(f"has {found}. Its values are {listing(np.unique(cells[stated]).tolist())}.")
        if not (like or options.horizon is None or y.time[y.event].min() <= y.horizon < y.time.max()):
            raise SievelabError(
                f"{status.source}: --horizon {y.horizon:g} must lie between the first event, at"
                f" {y.time[y.event].min():g}, and the end of follow-up, at {y.time.max():g}."
            )
        if like and (ratio := y._other_unit(like)):
            raise data.column(names[0]).error(
                f"seems to be in another unit than in training: its events come {max(ratio, 1 / ratio):,.0f} times as"
                f" {'late' if ratio > 1 else 'early'}. Convert it to the unit in which the horizon is {like.horizon:g}."
            )
        counts = f"{counted(events, 'event')}, {used.sum() - events:,} censored"
        notes.insert(0, f"{EVENT_NOTE} {listing(np.unique(cells[event]).tolist())} in {status.name!r}: {counts}.")
        if lacking := (present & stated & ~timed).sum():
            notes.append(f"Left out {counted(lacking, 'sample')} without a time.")
        return Reading(np.flatnonzero(used[present]), y, notes)

    def _other_unit(self, training: Self) -> float | None:
        """The ratio of the events' median times, where a longer or shorter follow-up cannot explain it."""
        courses = [y.baseline or y._breslow(np.zeros(y.time.size)) for y in (self, training)]
        own, theirs = (float(np.median(course.times)) for course in courses)
        if self.event.sum() < FEWEST_EVENTS or not 0 < OTHER_UNIT * min(own, theirs) < max(own, theirs):
            return None
        early, late = (
            np.interp(min(own, theirs), np.r_[0, course.times], np.r_[0, course.cumulative_hazard])
            for course in courses[:: 1 if own < theirs else -1]
        )
        return own / theirs if early > 4 * late else None

    def store(self) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
        return self.arrays, {"horizon": self.horizon}

    def as_table(self) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
        return {"time": self.time, "event": self.event.astype(int)}, {"time": "time", "event": "event"}

    @property
    def words(self) -> Words:
        return Words(
            evidence="events",
            model="ridge Cox",
            test="a moderated t-test (Smyth 2004) against the martingale residuals of Cox's model",
            setting=f"Survival was predicted, and the Brier score taken, at a horizon of {self.horizon or 0:g}, in the"
            " unit of the times.",
            output=f"a risk score, and the probability of being free of the event at time {self.horizon or 0:g}",
            ratio="Hazard ratio",
        )

    def describe(self) -> str:
        return f"{counted(self.event.sum(), 'event')}, and times from {self.time.min():g} to {self.time.max():g}"

    @cached_property
    def target(self) -> np.ndarray:
        return np.array(list(zip(self.event, self.time, strict=True)), [("event", bool), ("time", float)])

    @property
    def strata(self) -> Indices:
        """Whether the event occurred, unless too few are censored to be dealt out."""
        return self.event.astype(np.intp) * (np.count_nonzero(~self.event) >= 3)

    @property
    def bands(self) -> tuple[Indices, tuple[str, ...]]:
        return self.event.astype(np.intp), ("censored", "event")

    @property
    def informative(self) -> list[np.ndarray]:
        return [self.event]

    @property
    def quantities(self) -> list[np.ndarray]:
        return [self.time] if self.event.all() else [self.time, self.event]

    @property
    def responses(self) -> Matrix:
        return self.event[:, None].astype(float)

    @property
    def rank_scores(self) -> Matrix:
        """The log-rank scores, which are each event less the cumulative hazard at its time, and the events."""
        _, level, counts = np.unique(self.time, return_inverse=True, return_counts=True)
        hazard = np.cumsum(np.bincount(level, self.event) / np.cumsum(counts[::-1])[::-1])
        return np.column_stack([self.event - hazard[level], self.event])

    def check_learnable(self, units: Indices, word: str) -> None:
        if not self.event.any():
            raise SievelabError("the training samples have no events")
        super().check_learnable(units, word)

    def regression(self, U: Matrix, training: Mask) -> "Regression":
        from sievelab.solvers.cox import CoxRegression

        return CoxRegression(U, training, self.event, self.time)

    def loss(self) -> "Loss":
        from sievelab.solvers.losses import cox

        return cox(self.event, self.time)

    def calibrate(self, scores: Vector, class_weight: ClassWeight, steepest: float) -> Calibration:
        """By a Cox model."""
        from sievelab.solvers.slope import fit_slope

        # A normal prior, of deviation 3, keeps the slope finite where the scores order the events perfectly.
        (slope,) = fit_slope(self.loss(), np.array([scores]), np.zeros(1), steepest if scores.any() else 0, 1 / 9)
        return slope, 0.0, self._breslow(slope * scores)

    def _breslow(self, scores: Vector) -> Breslow:
        from sievelab.solvers.partial_likelihood import RiskSets

        risk_sets = RiskSets(self.event, self.time)
        return Breslow(risk_sets.times, risk_sets.cumulative_hazard(scores))

    def save_link(self, link: Breslow) -> SavedBreslow:
        return SavedBreslow("breslow", self.horizon, link.times.tolist(), link.cumulative_hazard.tolist())

    def explain(self, link: Breslow) -> list[str]:
        return ["The score is the logarithm of the relative hazard: higher is riskier."]

    def complete(self, predictions: Predictions) -> Predictions:
        if predictions.baseline is None:
            return predictions
        return replace(predictions, event_free=predictions.survival(self.horizon))

    def prediction_columns(self, predictions: Predictions) -> dict[str, np.ndarray]:
        risk, survival = predictions.decisions, predictions.survival(self.horizon)
        return {"risk": risk, "horizon": np.full(risk.size, self.horizon), "survival": survival}

    def held_out_columns(self, predictions: Predictions) -> dict[str, np.ndarray]:
        survival = np.asarray(self.complete(predictions).event_free)
        return {"time": self.time, "event": self.event, "risk": predictions.decisions, "survival": survival}


def read_events(status: Column, event_value: str | None = None) -> Mask:
    """Which cells say that the event occurred. Unless that is beyond doubt, `event_value` must say it.

    >>> read_events(Column("CNSR", ("0:LIVING", "1:DECEASED", ""))).tolist()
    [False, True, False]
    """
    values = sorted(set(cells := status.labels()) - {""})
    if event_value is not None:
        meant = {class_key(value) for value in (str(event_value), *re.split(",(?! )", str(event_value)))}
        return np.isin(cells, [value for value in values if class_key(value) in meant])
    heading = "event" if status.name in ("f0", "f1") else status.name  # NumPy's names for fields that have none.
    words = [word for word in heading_words(heading) if not re.fullmatch(FILLER_WORDS, word)]
    asks = bool(words) and all(re.fullmatch(EVENT_WORDS, word) for word in words)
    codes = {value: class_key(value.partition(":")[0]) for value in values}
    # R's Surv takes 2 for the event, but a `status` or `death_event` of 1 and 2 is as often meant the other way.
    one_two = words == ["event"] and set(codes.values()) == {"1", "2"}
    answers = {"1": False, "2": True} if one_two else ANSWERS if set(codes.values()) != {"1"} else {}

    def meaning(value: str) -> bool | None:
        word = class_key(re.sub(r"^\d\s*:", "", value))
        if re.fullmatch(f"{EVENTS}|{CENSORED}", word):
            return bool(re.fullmatch(EVENTS, word))
        return answers.get(codes[value]) if asks else None

    if None in map(meaning, values):
        raise SievelabError(
            f"{status.source}: cannot tell which value of {status.name!r} is the event: {listing(values)}. Say it with"
            " --event-value VALUE. Every other value then counts as censored, unless --missing names it."
        )
    return np.isin(cells, list(filter(meaning, values)))


def survival_fields(y: Any) -> tuple[str, str]:
    """The names of the event and the time in a structured array, whatever their order.

    >>> survival_fields(np.rec.fromarrays([[2.0, 1.0], [1, 2]], names="days,event"))
    ('event', 'days')
    """
    names = getattr(getattr(y, "dtype", None), "names", None) or ()
    if len(names) == 2 and y.ndim == 1:
        signs = (
            lambda name: y.dtype[name].kind not in "iuf",
            lambda name: bool(re.fullmatch(EVENT_WORDS, name.casefold())),
            lambda name: np.isin(y[name][~np.isnan(y[name])], (0, 1, 2)).all(),
        )
        for sign in signs:
            if len(found := list(filter(sign, names))) == 1:
                return found[0], names[1 - names.index(found[0])]
            if found and sign is signs[0]:
                break
    raise SievelabError(
        "y must be a structured array with the two fields event and time, such as"
        " np.rec.fromarrays([event, time], names='event,time')"
    )


def survival_of(y: Any) -> Survival:
    """From a structured array in which nothing is missing."""
    event, time = survival_fields(y)
    times, status = y[time].astype(float), Column(event, tuple(y[event].astype(str).tolist()))
    if not (np.isfinite(times) & (times >= 0)).all():
        raise SievelabError(f"y[{time!r}] must hold finite times of at least 0")
    if "" in status.labels():
        raise SievelabError(f"y[{event!r}] has missing values")
    try:
        return Survival(read_events(status), times)
    except SievelabError:
        raise SievelabError(
            f"cannot tell which value of y[{event!r}] is the event. Name that field 'event', and make it true or 1 for"
            " an event, and false or 0 for a censored time."
        ) from None


def _read_times(columns: Sequence[Column], event: Mask) -> tuple[Vector, list[str]]:
    """With notes. Of two columns the first is for the events, unless the other way gives more samples a time."""
    ways = [
        (np.where(event, first.numbers(), last.numbers()), first, last)
        for first, last in zip(columns, reversed(columns), strict=True)
    ]
    time, first, last = min(ways, key=lambda way: np.isnan(way[0]).sum())
    for column, negative in ((first, (time < 0) & event), (last, time < 0)):
        if negative.any():
            raise column.error(f"must not be negative, but has {column.where(negative)}.")
    notes = [f"The times of events are from {first.name!r}, and the others from {last.name!r}."] * (first is not last)
    return time, [*notes, *(note for column in columns for note in column.notes())]


def _thinning(
    data: Labelled, names: Sequence[str], state: str, members: Mask, used: Mask, timed: Mask
) -> SievelabError:
    """Advises a second column only if it has the times that are lacking."""
    lost, ending = members & ~used, EVENTS if state == "events" else "follow|contact|censor|alive"
    others = [other.name for other in _other_times(data, names, ending) if np.mean(other.numbers()[lost] > 2) > 0.5]
    lack, remedy = "a time there", "Fill those in or, if another column has them, name both: --time EVENTS,CENSORED."
    if timed[lost].mean() > 0.5:
        lack, remedy = "values of the features", "If that is meant, remove them from the file."
    elif len(others) == 1:
        pair = [*others, *names] if state == "events" else [*names, *others]
        remedy = f"{others[0]!r} has their times, so give {flags('--time', [','.join(pair)])}"
    return SievelabError(
        f"{data.column(names[0]).source}: the times are in {listing(names)}, but {lost.sum():,} of the"
        f" {members.sum():,} {state} lack {lack}. Leaving them out would bias survival. {remedy}"
    )


def _other_times(data: Labelled, names: Sequence[str], ending: str) -> list[Column]:
    """Beside a lone column of times, those of numbers in the same unit whose headings name this ending."""
    columns = (data.column(name, with_dropped=True) for name in data.sample_info if len(names) == 1)
    named = (column for column in columns if re.search(ending, column.name, re.IGNORECASE))
    return [column for column in named if _units(column.name) == _units(names[0]) and not column.is_text.any()]


def _units(heading: str) -> set[str]:
    return set(re.findall("day|week|month|year|date|age", heading.casefold()))
