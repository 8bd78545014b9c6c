"""Write the example data beside this file: made-up log expression of 400 probes in two biopsies of each patient.

Probes 1 to 12 differ between the classes; no other does. Each patient and each batch has an effect on every probe.
Age has no effect.
"""

import csv
import sys
from pathlib import Path

import numpy as np

PROBES = [f"probe_{number:03}" for number in range(1, 401)]
SHIFTS = np.r_[np.tile([1.6, -1.6], 6), np.zeros(388)]


def write(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


def generate(folder):
    rng = np.random.default_rng(0)
    baseline, batch_effects = rng.normal(8, 1.5, 400), {name: rng.normal(0, 0.7, 400) for name in "AB"}
    sheet = [["sample", "diagnosis", "patient", "batch", "age"]]
    ages = np.random.default_rng(1).integers(45, 80, 65)
    for name, patients in {"expression.csv": range(1, 41), "cohort.csv": range(41, 65)}.items():
        columns = {}
        for patient in patients:
            ill = patient % 2
            batch = "AB"[rng.random() < (0.6 if ill else 0.4)]
            level = baseline + batch_effects[batch] + ill * SHIFTS + rng.normal(0, 0.7, 400)
            for sample in (f"P{patient:02}a", f"P{patient:02}b"):
                values = level + rng.normal(0, 0.7, 400)
                columns[sample] = ["NA" if rng.random() < 0.002 else f"{value:.1f}" for value in values]
                sheet.append([sample, "tumour" if ill else "normal", f"P{patient:02}", batch, ages[patient]])
        write(folder / name, [["probe", *columns], *zip(PROBES, *columns.values(), strict=True)])
    write(folder / "samples.csv", sheet)
    genes = [f"{'SIGNAL' if shift else 'NOISE'}{number}" for number, shift in enumerate(SHIFTS, start=1)]
    write(folder / "genes.csv", [["probe", "symbol"], *zip(PROBES, genes, strict=True)])


if __name__ == "__main__":
    generate(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent)
