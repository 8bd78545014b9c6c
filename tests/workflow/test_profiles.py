import os
import subprocess

import pytest
import yaml

from sievelab.cli.main import main
from sievelab.locations import WORKFLOW_ROOT


@pytest.mark.parametrize(
    ("squeue", "status"),
    [
        ("echo COMPLETED", "success"),
        ("echo PENDING", "running"),
        ("echo CANCELLED", "failed"),
        ("echo 'slurm_load_jobs error: Socket timed out on send/recv operation' >&2; exit 1", "running"),
        ("echo 'slurm_load_jobs error: Invalid job id specified' >&2; exit 1", "failed"),
    ],
)
def test_the_generic_profile_reads_the_queue(tmp_path, squeue, status):
    (tmp_path / "squeue").write_text(f"#!/bin/sh\n{squeue}\n")
    (tmp_path / "squeue").chmod(0o755)
    profile = yaml.safe_load((WORKFLOW_ROOT / "workflow/profiles/cluster-generic/config.yaml").read_text())
    command = f"{profile['cluster-generic-status-cmd']} '7'"
    assert subprocess.check_output(command, shell=True, env={"PATH": f"{tmp_path}:{os.defpath}"}, text=True) == (
        f"{status}\n"
    )


@pytest.mark.parametrize(("flags", "limit"), [([], None), (["--max-jobs-per-timespan=5/1s"], 5)])
def test_the_command_lifts_only_the_default_limit_on_job_starts(monkeypatch, flags, limit):
    limits = []
    monkeypatch.setattr("snakemake.cli.args_to_api", lambda given, _: not limits.append(given.max_jobs_per_timespan))
    main(["run", *flags])
    assert [each and each.max_jobs for each in limits] == [limit]
