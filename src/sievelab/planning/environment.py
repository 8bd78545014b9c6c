"""The software that jobs run with: this environment, or under `--sdm conda` one that Snakemake builds."""

import os
import shlex
import sysconfig
from importlib import metadata
from pathlib import Path

import yaml

from sievelab.locations import PACKAGE, WORKFLOW_ROOT, expose_commands
from sievelab.storage.atomic import write_text

TEMPLATE = WORKFLOW_ROOT / "envs" / "environment.yaml"

# A link and not a copy, so that jobs run the very code that was fingerprinted, from a checkout or a wheel alike.
LINK_PACKAGE = r"""#!/usr/bin/env bash
set -euo pipefail
site=$("$CONDA_PREFIX/bin/python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
ln -s {package} "$site/sievelab"
mkdir "$site/sievelab-{version}.dist-info"
printf 'Metadata-Version: 2.1\nName: sievelab\nVersion: {version}\n' > "$site/sievelab-{version}.dist-info/METADATA"
cat > "$CONDA_PREFIX/bin/sievelab-job" <<'END'
#!/bin/sh
exec "$(dirname "$0")/python" -P -c 'from sievelab.jobs.runner import main; main()' "$@"
END
chmod +x "$CONDA_PREFIX/bin/sievelab-job"
"""


def job_environment(conda: bool) -> str:
    """Put `sievelab-job` within the rules' reach, and return the file that their `conda:` names."""
    if not conda:
        expose_commands()
        return str(TEMPLATE)
    # Last, because conda puts a job's environment in the place of the active one, which need not be first.
    scripts = sysconfig.get_path("scripts")
    os.environ["PATH"] = os.pathsep.join([*(place for place in os.get_exec_path() if place != scripts), scripts])
    return str(_write_conda_files(Path(".snakemake/sievelab").resolve()))


def _write_conda_files(folder: Path) -> Path:
    """Snakemake builds from a copy of the file and names the environment by its hash, so it must hold the pins."""
    environment = yaml.safe_load(TEMPLATE.read_bytes())
    lines = TEMPLATE.with_name("requirements.txt").read_text(encoding="utf-8").splitlines()
    environment["dependencies"][-1]["pip"] = [line for line in lines if line and not line.startswith("#")]
    script = LINK_PACKAGE.format(package=shlex.quote(str(PACKAGE)), version=metadata.version("sievelab"))
    for name, text in {"environment.yaml": yaml.safe_dump(environment), "environment.post-deploy.sh": script}.items():
        if not (folder / name).is_file() or (folder / name).read_text(encoding="utf-8") != text:
            write_text(folder / name, text)
    return folder / "environment.yaml"
