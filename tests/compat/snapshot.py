"""Record what the installed release promises: `python tests/compat/snapshot.py RELEASE` writes releases/RELEASE/."""

import contextlib
import importlib
import inspect
import io
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

import sievelab
from sievelab.cli.main import main
from sievelab.locations import WORKFLOW_ROOT
from sievelab.resampling.seeds import derive_seed

HERE = Path(__file__).resolve().parent
DATA = "train.csv --label label"
ASSAYS = "assays/proteins.csv assays/lipids.csv --labels assays/samples.csv --label label --site site"
NEW_SITE = "assays/new/proteins.csv assays/new/lipids.csv --labels assays/samples.csv --adjust"
COMMANDS = {
    "paper": "run paper --cores 2 --configfile study.yaml --config results_dir=paper",
    "beyond": "run beyond --cores 2 --configfile study.yaml beyond.yaml --config results_dir=beyond",
    "evaluate": f"evaluate {DATA} --group patient --class-weight balanced --log --most-variable 20 --test cohort.csv"
    " --methods pc --splits 4 --cores 2 --out evaluate",
    "select_rfe.csv": f"select {DATA} --method rfe --size-rule cv --log --class-weight 2",
    "select_bh.csv": f"select {DATA} --method bh --group patient --param fdr=0.2",
    "select_plugin.csv": f"select {DATA} --method quantile_gap --configfile examples/plugins.yaml",
    "predict.csv": f"predict {DATA} --unlabeled cohort.csv --method wr --size 5 --most-variable 20",
    "sites": f"evaluate {ASSAYS} --splits 4 --cores 1 --out sites",
    "sites.json": f"fit {ASSAYS} --sensitivity 0.8 --prevalence 0.1",
    "validation": f"validate --model sites.json {NEW_SITE} --out validation",
    "predict_evaluated.csv": f"predict --model sites/model.json --unlabeled {NEW_SITE}",
    "predict_fitted.csv": f"predict --model sites.json --unlabeled {NEW_SITE}",
}
SEEDS = [[0], [2006, "method"], [2006, "blocks", 8, 20, 0], [2**63, "é", -1]]


def sievelab_command(*words):
    done = subprocess.run([Path(sys.executable).with_name("sievelab"), *words], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def python_names():
    """Each public name, member and fitted attribute, and each parameter with its place and default."""
    X, y = np.random.default_rng(0).random((20, 6)), np.arange(20) % 2
    for name in sievelab.__all__:
        thing = getattr(sievelab, name)
        yield from _signature(name, thing)
        if not inspect.isclass(thing) or issubclass(thing, Exception):
            continue
        outcome = np.rec.fromarrays([y > 0, 1 + X[:, 0]], names="event,time") if "Cox" in name else y
        holder = thing().fit(X + y[:, None], outcome) if hasattr(thing, "fit") else thing
        for member in {*dir(holder), *getattr(thing, "__dataclass_fields__", ())}:
            if not re.match(r"_|set_\w+_request", member):  # scikit-learn generates the latter.
                method = getattr(thing, member, None)
                ours = inspect.isroutine(method) and (getattr(method, "__module__", "") or "").startswith("sievelab")
                yield from _signature(f"{name}.{member}", method if ours else None)


def _signature(name, thing):
    yield f"python {name}"
    with contextlib.suppress(TypeError, ValueError):
        for place, given in enumerate(inspect.signature(thing).parameters.values()):
            if given.kind not in (given.VAR_KEYWORD, given.VAR_POSITIONAL) and given.name != "self":
                default = "" if given.default is given.empty else f"={given.default!r}"
                yield f"python {name}({'*' if given.kind is given.KEYWORD_ONLY else place}, {given.name}{default})"


def command_names():
    for command in re.findall(r"^    (\w+) ", _help(), re.MULTILINE):
        yield f"command {command}"
        for line in re.findall(r"^  (-.*?)(?:  |$)", _help(command), re.MULTILINE):
            yield from (f"command {command} {flag}" for flag in re.findall(r"--[\w-]+", line))
            for flag, choices in re.findall(r"(--[\w-]+) \{(.*?)\}", line):
                yield from (f"command {command} {flag} {choice}" for choice in choices.split(","))


def _help(*command):
    with contextlib.redirect_stdout(io.StringIO()) as text, contextlib.suppress(SystemExit):
        main([*command, "--help"])
    return text.getvalue()


def workflow_names():
    """Run this in a copy of inputs/."""
    listed = sievelab_command("run", "--list-rules", "--configfile", "study.yaml")
    yield from (f"rule {name}" for name in re.findall(r"^\w+", listed, re.MULTILINE))
    for line in re.findall(r"^([\w -]+):(?!=)", (WORKFLOW_ROOT / "Makefile").read_text(), re.MULTILINE):
        yield from (f"make {name}" for name in line.split())


def import_paths():
    """Those that the docs, examples and config show, as `module` or `module:name`."""
    files = [WORKFLOW_ROOT / "README.md"]
    files += [file for folder in ("docs", "examples", "config") for file in (WORKFLOW_ROOT / folder).glob("*.*")]
    text = re.sub(r"from (sievelab\S*) import ", r"\1:", "\n".join(file.read_text() for file in files))
    text = re.sub(r"\.\. autoclass:: \S+::.*", "", text)  # The reference prints these without their modules.
    found = set(re.findall(r"\bsievelab(?:\.\w+)+(?::\w+)?", text)) - {"sievelab.format_version"}
    for path in found:
        try:
            importlib.import_module(path.partition(":")[0])
            yield path
        except ModuleNotFoundError:
            yield ":".join(path.rsplit(".", 1))


def read(table):
    return pd.read_csv(table) if table.suffix == ".csv" else pd.read_parquet(table)


def record(release):
    """Of each folder keep what `verify` needs and the tables, and list the rest, which holds absolute paths."""
    shutil.copytree(HERE / "inputs", release / "inputs")
    shutil.copytree(HERE / "inputs", ".", dirs_exist_ok=True)
    promised = {"commands": COMMANDS, "files": {}, "seeds": [[values, derive_seed(*values)] for values in SEEDS]}
    for name, command in COMMANDS.items():
        if name.endswith((".csv", ".json")):
            sievelab_command(*command.split(), "--out", name)
            shutil.copyfile(name, release / name)
            continue
        sievelab_command(*command.split())
        files = [file.relative_to(name) for file in Path(name).rglob("*") if file.is_file()]
        promised["files"][name] = sorted(str(file) for file in files if file.parts[0] != ".snakemake")
        for file in files:
            if file.parts[0] in ("ledger.jsonl", "tables", "model.json") or file.match("data/*.parquet"):
                (release / name / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(name / file, release / name / file)
    promised["config"] = yaml.safe_load(Path("paper/resolved_config.yaml").read_text())
    promised["source"] = yaml.safe_load(Path("evaluate/resolved_config.yaml").read_text())["datasets"]["sources"][
        "train"
    ]
    promised["source"] |= {"path": "train.csv", "test": "cohort.csv"}
    promised["imports"] = sorted(set(import_paths()))
    (release / "promised.json").write_text(json.dumps(promised, indent=1) + "\n")
    (release / "names.txt").write_text("\n".join(sorted({*python_names(), *command_names(), *workflow_names()})) + "\n")


if __name__ == "__main__":
    folder = HERE / "releases" / sys.argv[1]
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        record(folder)
