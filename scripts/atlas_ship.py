"""Make the results that come with the package, from a run of the default atlas with `refit: true`."""

from pathlib import Path

from sievelab.runtime.script import command
from sievelab.runtime.config import load_settings
from sievelab.runtime.fingerprint import fingerprint
from sievelab.storage.tables import read_rows
from sievelab.studies.atlas.arms import arm_name
from sievelab.studies.atlas.plan import STANDARD, AtlasPlan
from sievelab.studies.atlas.settings import AtlasSettings
from sievelab.studies.atlas.shipped import write_shipped


def run(results: Path) -> None:
    """The fingerprints are those of the code as it is now, so run this before changing any."""
    plan = AtlasPlan(load_settings({}, AtlasSettings), {})
    fingerprints = {"fitting": fingerprint("sievelab.studies.atlas.fitting", "sievelab.studies.atlas.trials")} | {
        arm_name(arm): [arm.spec.method["code"], *(arm.learners[name]["code"] for name in sorted(arm.learners))]
        for arm in plan.arms[STANDARD]
    }
    sets = {name: read_rows(results / "jobs" / "atlas" / name / f"{STANDARD}.parquet") for name in plan.sets}
    write_shipped(sets, {"settings": plan.shared_settings, "fingerprints": fingerprints})


if __name__ == "__main__":
    command(run)
