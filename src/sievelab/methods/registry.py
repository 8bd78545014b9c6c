"""Method names, as config, tables and the command line use them.

Jobs never import this module: they are handed the resolved definition, so adding a line here reruns nothing.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Definition:
    use: str
    """`module:name` of the function."""
    params: Mapping[str, Any] = field(default_factory=dict)


SCORES: dict[str, Definition] = {
    "fisher": Definition("sievelab.methods.scores.moments:score_by_fisher"),
    "fscore": Definition("sievelab.methods.scores.moments:score_by_f"),
    "snr": Definition("sievelab.methods.scores.moments:score_by_signal_to_noise"),
    "ttest": Definition("sievelab.methods.scores.moments:score_by_t"),
    "odds": Definition("sievelab.methods.scores.rates:score_by_odds"),
    "bns": Definition("sievelab.methods.scores.rates:score_by_binormal_separation"),
    "mi": Definition("sievelab.methods.scores.rates:score_by_information"),
    "ber": Definition("sievelab.methods.scores.rates:score_by_balanced_accuracy"),
}

BUILT_IN: dict[str, Definition] = {
    "none": Definition("sievelab.methods.none:keep_everything"),
    "pc": Definition("sievelab.methods.pc:score_by_correlation"),
    "wr": Definition("sievelab.methods.wr:score_by_weight"),
    "rfe": Definition("sievelab.methods.rfe:rank_by_elimination"),
    "lpsvm": Definition("sievelab.methods.lpsvm:select_by_l1"),
    "arom": Definition("sievelab.methods.arom:select_by_zero_norm"),
    "fdr": Definition("sievelab.methods.fdr:select_by_fdr"),
    "bh": Definition("sievelab.methods.bh:select_by_bh"),
    "moderated": Definition("sievelab.methods.moderated:select_by_moderated_test"),
    "rit": Definition("sievelab.methods.rit:select_by_rit"),
    "stability": Definition("sievelab.methods.stability:select_by_stability"),
    "cox_score": Definition("sievelab.methods.cox_score:score_by_cox"),
    "forward": Definition("sievelab.methods.forward:rank_forward"),
    "mrmr": Definition("sievelab.methods.mrmr:rank_by_mrmr"),
    "relieff": Definition("sievelab.methods.relieff:score_by_relieff"),
    "forest_importance": Definition("sievelab.plugins.forest:score_by_forest"),
    "stability_lasso": Definition("sievelab.methods.stability_lasso:score_by_lasso_stability"),
    "variance": Definition("sievelab.methods.controls:score_by_variance"),
    "random": Definition("sievelab.methods.controls:rank_at_random"),
    **SCORES,
}

ORACLES: dict[str, Definition] = {
    "oracle": Definition("sievelab.methods.oracle:keep_optimal"),
    "true_groups": Definition("sievelab.methods.true_groups:select_by_true_groups"),
}
"""Yardsticks that are told a simulation's truth. Studies add them; config cannot."""
