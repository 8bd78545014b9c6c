"""One pipeline, built by hand, through the loop's own steps."""

from sievelab.pipeline.spec import PipelineSpec
from sievelab.resampling.arms import Arm
from sievelab.resampling.resample import resample


def fit_rows(pipeline, trial, keep_going=False, **settings):
    class Built(Arm):
        def build(self):
            return {"": pipeline}

    arm = Built(PipelineSpec(pipeline.name, {}, size_rule=pipeline.size_rule), **settings)
    ((_, (fits,)),) = resample([trial], [arm], keep_going=keep_going)
    return [fit.row() for fit in fits]


def fit_trial(pipeline, trial, keep_going=False):
    return fit_rows(pipeline, trial, keep_going)[0]
