"""The workflow as a module of another Snakefile."""

import json
import re

import pytest

from sievelab.locations import WORKFLOW_ROOT

SNAKEFILE = str(WORKFLOW_ROOT / "Snakefile")
CONFIG = {
    "methods": ["none"],
    "simulation": {"l": 30, "m": [4], "n": [40], "replicates": 2},
    "microarray": {"sizes": [50], "splits": 2},
}
OVERRIDE = "use rule settings from a as a_settings with:\n    priority: 1\n"
HOST = """
rule notes:
    output: "a/notes.txt"
    message: "Writing the host's notes"
    shell: "echo mine > {output}"

rule broken:
    log: "broken.log"
    shell: "printf 'first %s\\\\nlast line' line > {log}; false"
"""


def module(name):
    return f"""
module {name}:
    snakefile: {SNAKEFILE!r}
    config: {CONFIG | {"results_dir": name}!r}

use rule * from {name} as {name}_*
"""


@pytest.fixture
def run(snakemake):
    def run(folder, snakefile, *arguments, fails=False):
        (folder / "Snakefile").write_text(snakefile)
        return snakemake(folder, "--cores", "1", "--scheduler", "greedy", *arguments, fails=fails)

    return run


def recorded(folder):
    return {json.loads(line).get("file") for line in (folder / "ledger.jsonl").read_text().splitlines()} - {None}


def test_each_instance_records_and_mends_its_own_files_alone(tmp_path, run):
    snakefile = module("a") + module("b") + OVERRIDE + HOST
    arguments = ["--directory", work := tmp_path / "work", "--", "a_settings", "b_settings", "notes"]
    assert "Writing the host's notes" in run(tmp_path, snakefile, *arguments)
    assert recorded(work / "a") == recorded(work / "b") == {"resolved_config.yaml"}

    written = (work / "a/resolved_config.yaml").read_text()
    for file in ("a/resolved_config.yaml", "a/notes.txt"):
        (work / file).write_text("edited")
    assert "a/resolved_config.yaml" in run(tmp_path, snakefile, *arguments, fails=True)
    (work / "a/resolved_config.yaml").write_text("")
    run(tmp_path, snakefile, *arguments)
    assert (work / "a/resolved_config.yaml").read_text() == written
    assert (work / "a/notes.txt").read_text() == "edited"
    assert not (tmp_path / "a").exists()


def test_the_host_shows_its_failed_logs(tmp_path, run):
    assert "first line" in run(tmp_path, module("a") + HOST, "broken", "--show-failed-logs", fails=True)


def test_only_our_own_targets_add_sections_to_the_report(tmp_path, run):
    snakefile = module("a") + OVERRIDE + 'rule my_all:\n    input: "a/report.html"\n'
    hosts = run(tmp_path, snakefile, "--dry-run", "my_all")
    assert "a_paper_section" in hosts and "a_challenge" not in hosts
    ours = run(tmp_path, snakefile, "--dry-run", "a_challenge")
    assert "a_challenge_fit" in ours and "a_paper_section" not in ours


def test_derived_rules_of_a_renamed_module_stay_local(tmp_path, run):
    printed = run(tmp_path, module("a") + HOST + "print('local:', *workflow._localrules)", "--dry-run", "notes")
    local = set(re.findall("^local: (.*)", printed, re.MULTILINE)[0].split())
    assert {"a_split", "a_score_split", "a_tabulate_selections", "a_signal_roc"} <= local
    assert local.isdisjoint({"a_select", "a_select_split", "a_sweep_split", "notes"})


def test_drawing_the_rules_writes_no_result(tmp_path, run):
    assert "digraph" in run(tmp_path, module("a"), "--rulegraph", "dot", "a_settings")
    assert not (tmp_path / "a").exists()


def test_every_rule_that_runs_a_script_is_checked_against_the_ledger(tmp_path, run):
    listing = """
for each in workflow.rules:
    if "script" in each.params.keys():
        print("checked" if "ledger" in each.input.keys() else "unchecked", each.name)
"""
    printed = run(tmp_path, f"include: {SNAKEFILE!r}\n{listing}", "--list-rules")
    assert "checked select" in printed and re.findall("^unchecked (.*)", printed, re.MULTILINE) == []
