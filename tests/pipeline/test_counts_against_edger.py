import numpy as np

from sievelab.pipeline.preprocessing import Steps, fit_preprocessor


def test_counts_per_million_are_those_of_edger(tmp_path, run_r):
    rng = np.random.default_rng(0)
    counts = rng.poisson(np.outer(rng.uniform(0.3, 3, 12), np.exp(rng.uniform(-2, 7, 200)))).astype(float)
    np.savetxt(tmp_path / "counts", counts.T)
    said = run_r("edgeR", 'cat(format(edgeR::cpm(as.matrix(read.table("counts"))), digits = 15))', tmp_path)
    theirs = np.array(said.split(), float).reshape(counts.shape)
    fitted = fit_preprocessor(counts, Steps(normalize="logcpm"))
    assert 0 < fitted.features.size < 200
    np.testing.assert_allclose(fitted.apply_to_all(counts), np.log2(1 + theirs[:, fitted.features]), rtol=1e-10)
