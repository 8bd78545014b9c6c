import base64
import json
import re
from dataclasses import replace
from html import unescape
from importlib.metadata import version

import pandas as pd
import pytest

from scripts import paper_section as section_job
from scripts import report as report_job
from sievelab.errors import SievelabError
from sievelab.reporting.page import PNG_SIGNATURE, page
from sievelab.studies.paper.tables import PaperTables

HOSTILE = "<script>alert('&')</script>"
STATUS = {
    "name": "prostate",
    "available": True,
    "attempt": 0,
    "missing": [],
    "notes": [],
    "offline": True,
    "download_dir": "/private",
    "entry_digest": "",
    "message": "",
    "credit": "Singh et al. (2002)",
    "files": {"arrays.rda": {"path": "/private/arrays.rda", "sha256": "ab" * 32, "bytes": 12345}},
}


def study(**risks):
    """Three replicates at (500, 5000), in which selection leaves the risk at 0.2 unless `risks` says otherwise."""
    risks = dict.fromkeys(["none", "pc", "wr", "rfe", "lpsvm", "arom"], 0.2) | risks
    rows = [(method, risk, replicate) for method, risk in risks.items() for replicate in range(3)]
    shares = dict.fromkeys(["precision_opt", "precision_rel", "recall_opt", "recall_rel", "auc"], 0.3)
    simulation = pd.DataFrame(rows, columns=["method", "risk", "replicate"]).assign(
        scenario="blocks", m=500, n=5000, l=100, delta=0.25, C=1.0, size=40, status="ok", **shares
    )
    microarray = simulation.drop(columns="m").rename(columns={"replicate": "split"}).assign(test_size=36)
    return PaperTables(simulation, microarray, simulation[:0], simulation[:0], microarray[:0])


@pytest.fixture
def report(tmp_path, write_tables):
    def build(tables, status=STATUS, **settings):
        (tmp_path / "status.json").write_text(json.dumps(status))
        section_job.run(
            write_tables(tables), sorted(tmp_path.glob("fig*")), tmp_path / "status.json", tmp_path / "paper.html"
        )
        sections, statuses = [tmp_path / "paper.html"], [tmp_path / "status.json"]
        (tmp_path / "config.yaml").write_text(json.dumps({"seed": 4711, **settings}))
        report_job.run("sievelab", sections, statuses, tmp_path / "config.yaml", tmp_path / "report.html")
        return (tmp_path / "report.html").read_text(encoding="utf-8")

    for index in range(1, 8):
        (tmp_path / f"fig{index}.png").write_bytes(PNG_SIGNATURE + bytes([index]))
    return build


def text(html):
    return " ".join(unescape(re.sub("<[^>]+>", " ", html)).split())


def openings(html):
    """By source, the headline's verdict and the numbers with a decimal point that it quotes."""
    found = re.findall(r'class="lead" data-source="(\w+)" data-verdict="(\w+)">(.*?)</p>', html, re.DOTALL)
    return {source: (verdict, re.findall(r"−?\d+\.\d", words)) for source, verdict, words in found}


def notices(html):
    return text(" ".join(re.findall('class="notice">(.*?)</p>', html, re.DOTALL)))


def test_the_opening_follows_the_results(report):
    assert openings(report(study()))["simulation"] == ("holds", ["0.0", "0.0", "0.0", "1.0"])
    helped = report(study(rfe=0.15))
    assert openings(helped)["simulation"] == ("fails", ["−5.0", "−5.0", "−5.0", "1.0"])
    assert 'href="#claim-no_gain_at_high_n"' in helped


def test_the_finding_and_its_figure_come_before_any_table(report):
    html = report(study())
    assert html.index('class="lead"') < html.index('alt="Figure 6"') < html.index("<table")
    assert re.findall(r'alt="Figure (\d)"', html) == list("6123457")


def test_an_open_headline_gives_a_bound_if_there_is_one(report):
    tables = study()
    tables.simulation.loc[tables.simulation["method"] == "wr", "risk"] = 0.189, 0.19, 0.191
    shown = openings(report(replace(tables, microarray=tables.microarray.query("split == 0"))))
    verdict, (bound, estimate, *_) = shown["simulation"]
    assert (verdict, bound, estimate) == ("inconclusive", "1.2", "−1.0")
    assert shown["prostate"] == ("inconclusive", [])


def test_the_page_needs_no_other_file_and_its_links_lead_somewhere(report):
    html = report(study())
    images = [base64.b64decode(uri.removeprefix("data:image/png;base64,")) for uri in re.findall('src="(.*?)"', html)]
    assert images == [PNG_SIGNATURE + bytes([index]) for index in (6, 1, 2, 3, 4, 5, 7)]
    links = set(re.findall('href="(.*?)"', html))
    assert {"#paper", "#provenance"} <= links <= {f"#{anchor}" for anchor in re.findall(' id="(.*?)"', html)}
    assert not re.search(r"url\(|@import", html)


def test_plug_ins_are_listed_and_failed_fits_are_counted_and_averaged(report):
    tables = study(mine=0.123)
    tables.simulation.loc[tables.simulation.index[-1], ["risk", "status"]] = 0.423, "not converged"
    shown = text(report(tables))
    assert shown.count("AROM mine") == 2
    assert shown.index("0.223 (40)") < shown.index("0.123 (40)")
    assert re.search(r"\b1\D+42\b", shown)
    assert "Simulation mine not converged 1" in shown


def test_a_plug_in_is_scored_against_the_truth_but_is_in_no_verdict(report):
    tables = study(mine=0.123)
    tables.simulation.loc[tables.simulation["method"] == "mine", "precision_rel"] = 0.7, 0.8, 0.9
    html = report(tables)
    assert openings(html)["simulation"][0] == "holds"
    assert "mine 40 0.123 0.300 0.300 0.800 0.300" in text(html)


def test_another_scenario_is_named_and_a_lack_of_risks_explained(report):
    tables = study()
    html = report(replace(tables, simulation=tables.simulation.assign(scenario="skewed", risk=float("nan"))))
    assert "skewed" in notices(html) and "class_errors" in notices(html)
    assert openings(html)["simulation"] == ("inconclusive", [])
    assert notices(report(tables)) == ""


def test_a_missing_data_set_is_explained(report):
    tables = study()
    status = STATUS | {"available": False, "message": "Downloads are forbidden.", "files": {}}
    html = report(replace(tables, microarray=tables.microarray[:0]), status)
    assert status["message"] in notices(html.partition('id="provenance"')[0])
    assert list(openings(html)) == ["simulation"]
    assert html.count("<table") < report(tables).count("<table")
    assert not re.search(r"\bnan\b", text(html))


def test_provenance_gives_seed_config_versions_and_checksums_but_no_paths(report):
    shown = text(report(study(), simulation={"replicates": 17}))
    for fact in ("seed 4711", "replicates: 17", f"numpy {version('numpy')}", "ab" * 32, "12,345 bytes", "Singh"):
        assert fact in shown
    assert "/private" not in shown


@pytest.mark.parametrize("available", [True, False])
def test_text_from_users_is_shown_and_never_run(report, available):
    status = STATUS | {"available": available, "name": HOSTILE, "credit": HOSTILE, "message": HOSTILE}
    html = report(study(**{HOSTILE: 0.3}), status, note=HOSTILE)
    assert html.count("<script") == 1  # The page's own, which sorts tables.
    assert text(html).count(HOSTILE) >= 4


def test_the_contents_list_follows_the_sections():
    html = page("<Mine>", ['<h2 id="b">B &lt;i&gt;</h2><p>Text</p><h3>No id</h3>', '<h2 id="a">A <em>one</em></h2>'])
    assert re.findall('<a href="(.*?)">(.*?)</a>', html) == [("#b", "B &lt;i&gt;"), ("#a", "A one")]
    assert "<title>&lt;Mine&gt;</title>" in html
    with pytest.raises(SievelabError, match="'a'"):
        page("Mine", ['<h2 id="a">A</h2>'] * 2)


def test_damaged_inputs_are_refused_by_name(report, tmp_path):
    with pytest.raises(SievelabError, match=r"status\.json"):
        report(study(), {"name": "prostate"})
    (tmp_path / "fig3.png").write_text("")
    with pytest.raises(SievelabError, match=r"fig3\.png"):
        report(study())
    assert not (tmp_path / "paper.html").exists()
