"""The one loop that fits pipelines in trials: in a job of the workflow, in `evaluate`, and in an audit."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import TypeVar

from sievelab.errors import SievelabError
from sievelab.pipeline.pipeline import Pipeline
from sievelab.pipeline.status import FAILED
from sievelab.resampling.arms import Arm
from sievelab.resampling.fits import Fit, Samples, Trial, blank_fits, fit_arm
from sievelab.resampling.processes import Lost, in_parallel, isolated

AnyTrial = TypeVar("AnyTrial", bound=Trial)


def resample(
    trials: Iterable[AnyTrial],
    arms: Sequence[Arm],
    *,
    n_jobs: int = 1,
    keep_going: bool = True,
    timeout: float | None = None,
) -> Iterator[tuple[AnyTrial, list[list[Fit]]]]:
    """Each trial in turn, with the fits of each arm. They depend on the trial's seed alone, and not on `n_jobs`.

    A fit that fails has the cause in its status or, without `keep_going`, stops the run. With a `timeout`, an arm that
    takes more seconds in one trial, or that crashes, fails there and in all later trials.
    """
    trials = list(trials)
    work, numbers = _Work(trials, arms), range(len(trials))
    results = work.isolated(timeout) if timeout else in_parallel(work.fit_trial, numbers, n_jobs)
    for trial, by_arm in zip(trials, results, strict=True):
        if not keep_going and (fit := next((fit for fits in by_arm for fit in fits if fit.failed), None)):
            raise SievelabError(
                f"method {fit.method!r} failed on {trial.describe()}: {fit.status.removeprefix(FAILED)}"
            )
        yield trial, by_arm


class _Work:
    def __init__(self, trials: Sequence[Trial], arms: Sequence[Arm]) -> None:
        self.trials, self._arms = trials, arms

    @cached_property
    def _pipelines(self) -> list[dict[str, Pipeline]]:
        return [arm.build() for arm in self._arms]

    def fit_trial(self, number: int) -> list[list[Fit]]:
        samples = Samples(self.trials[number])
        return [list(fit_arm(samples, *arm)) for arm in zip(self._arms, self._pipelines, strict=True)]

    def isolated(self, timeout: float) -> Iterator[list[list[Fit]]]:
        samples, pipelines = lru_cache(1)(lambda number: Samples(self.trials[number])), self._pipelines

        def fit(case: tuple[int, int]) -> list[Fit]:
            return list(fit_arm(samples(case[0]), self._arms[case[1]], pipelines[case[1]]))

        places = range(len(self._arms))
        cases = [(number, place) for number in range(len(self.trials)) for place in places]
        results = isolated(fit, cases, timeout=timeout, kind=lambda case: case[1])
        for trial in self.trials:
            yield [
                blank_fits(arm, trial, FAILED + fits.reason) if isinstance(fits, Lost) else fits
                for arm, fits in zip(self._arms, results, strict=False)
            ]
