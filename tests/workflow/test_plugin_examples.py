"""The shipped plug-ins in a whole run."""

import pandas as pd
import yaml

from sievelab.locations import WORKFLOW_ROOT

EXAMPLES = yaml.safe_load((WORKFLOW_ROOT / "examples/plugins.yaml").read_text())["method_definitions"]


def test_their_results_outlive_a_broken_plugin(new_project):
    project = new_project()
    (project.folder / "mine.py").write_text("def junk(X, y):\n    return 'best'\n")
    config = {"methods": [*EXAMPLES, "junk"], "method_definitions": EXAMPLES | {"junk": {"use": "mine.py:junk"}}}
    config["simulation"] = {"m": [4], "replicates": 2}
    said = project.run("results/tables/simulation.parquet", config=config, fails=True)
    assert "method 'junk' failed on scenario blocks, m = 4, n = 40, replicate 0: it returned str" in said
    scores = pd.concat(map(pd.read_parquet, project.folder.glob("results/jobs/simulation/scores/*/*.parquet")))
    assert scores.groupby("method")["risk"].count().to_dict() == dict.fromkeys(EXAMPLES, 2)
    assert set(scores.query("method == 'kbest'")["size"]) == {10}
