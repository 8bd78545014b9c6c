import runpy

import pytest
from snakemake.cli import parse_args

from sievelab.cli.main import main
from sievelab.locations import WORKFLOW_ROOT


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("", "--cores=all"),
        ("--cores 2 beyond -n", "--cores 2 beyond -n"),
        ("-c2 --config seed=1 -- all", "-c2 --config seed=1 -- all"),
        ("-c1 --configfile config/quick.yaml own.yaml", "-c1 --configfile ROOT/config/quick.yaml own.yaml"),
        ("-c1 --configfile=config/config.yaml", "-c1 --configfile=config/config.yaml"),
        ("-c1 --configfile a -n --configfile b c", "-c1 --configfile a -n --configfile b c --configfile a b c"),
        ("-c1 --configfile a --configfile=b all", "-c1 --configfile a --configfile=b all --configfile a b"),
        ("-c1 --configfile a --configfile b -- all", "-c1 --configfile a --configfile b --configfile a b -- all"),
        ("--profile slurm default", "--profile ROOT/workflow/profiles/slurm default"),
        ("--profile=site", "--profile=site"),
    ],
)
def test_flags_reach_snakemake_in_order_and_packaged_files_are_found(tmp_path, monkeypatch, words, expected):
    (tmp_path / "config").mkdir()
    (tmp_path / "config/config.yaml").touch()
    monkeypatch.chdir(tmp_path)
    seen = []
    monkeypatch.setattr("snakemake.cli.parse_args", lambda words: seen.extend(words) or parse_args([]))
    monkeypatch.setattr("snakemake.cli.args_to_api", lambda *_: True)
    main(["run", *words.split()])
    assert " ".join(seen).replace(str(WORKFLOW_ROOT), "ROOT") == f"--snakefile=ROOT/Snakefile {expected}"


def test_broken_yaml_is_refused_with_its_file_and_line(tmp_path):
    (tmp_path / "mine.yaml").write_text("seed: 1\nmethods: [none, gap\n")
    with pytest.raises(SystemExit, match=r'mine\.yaml", line 2'):
        main(["run", "--configfile", str(tmp_path / "mine.yaml")])


def test_the_example_is_what_its_generator_writes_and_overwrites_nothing(tmp_path):
    main(["example", str(tmp_path)])
    runpy.run_path(str(tmp_path / "generate.py"))["generate"](tmp_path)
    main(["example", str(tmp_path)])
    (tmp_path / "samples.csv").write_text("mine")
    with pytest.raises(SystemExit, match=r"samples\.csv exists"):
        main(["example", str(tmp_path)])
    assert (tmp_path / "samples.csv").read_text() == "mine"
