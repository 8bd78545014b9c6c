from sievelab.methods.registry import BUILT_IN
from sievelab.planning.fingerprint import fingerprint, source_files


def test_only_code_counts_and_neighbours_count_too(tmp_path):
    def hashed(folder, own, neighbour):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "mine.py").write_text(own)
        (tmp_path / folder / "beside.py").write_text(neighbour)
        return fingerprint(f"{tmp_path / folder}/mine.py:f")

    code = "def f():\n    import beside\n"
    original = hashed("a", code, "x = 1")
    assert hashed("b", f'"""Words."""\n# More.\n{code}', "x  =  1") == original
    assert hashed("c", code, "x = 2") != original
    assert hashed("d", code + "    return 1\n", "x = 1") != original


def test_a_method_is_covered_by_its_own_jobs_alone():
    names = {path.name for path in source_files("sievelab.jobs.select", BUILT_IN["rfe"].use)}
    assert {"rfe.py", "shrinking.py", "smo.py", "reference.py"} <= names
    assert not names & {"pc.py", "arom.py", "lpsvm.py", "simplex.py", "registry.py", "truth_scoring.py"}
