"""Samples that lie far from all the others."""

import numpy as np

from sievelab.arrays import Mask, Matrix
from sievelab.design.neighbours import nearest
from sievelab.design.warning import DesignWarning
from sievelab.names import counted, listing
from sievelab.task.task import Task, taken

CAP = 5
"""No feature counts for more than this many standard deviations, so that one wild value makes no outlier."""

FAR = 2
"""Times the usual distance from the centre."""

RARE = 4
"""Robust standard deviations of the logarithm of that distance."""


def outlying(Z: Matrix) -> Mask:
    """Far from the centre of the standardised values, and from all other samples but at most one."""
    flagged = np.zeros(len(Z), bool)
    if len(Z) < 8 or not Z.any():
        return flagged
    Z = np.clip(Z - np.median(Z, axis=0), -CAP, CAP)
    radii = np.linalg.norm(Z, axis=1)
    if (usual := np.median(radii)) == 0:
        return flagged
    logs = np.log(np.maximum(radii / usual, 1e-9))
    if (rows := np.flatnonzero(logs > max(np.log(FAR), RARE * 1.4826 * np.median(np.abs(logs))))).size:
        flagged[rows] = nearest(Z, rows, 2)[1][:, 1] > (FAR * usual) ** 2
    return flagged


def outlier_warnings(task: Task, Z: Matrix) -> list[DesignWarning]:
    if not (rows := np.flatnonzero(outlying(Z))).size:
        return []
    message = (
        f"{counted(rows.size, 'sample')} {'lies' if rows.size == 1 else 'lie'} far from all others"
        f" ({listing(taken(task.sample_ids, rows), 5)}), and may sway the results. Check for a failed assay."
    )
    return [DesignWarning("outliers", message)]
