"""A short run of the fuzzer, on fixed seeds."""

import tracemalloc

from tests.datasets.fuzz import specimens, try_case


def test_a_damaged_file_gives_a_table_or_a_refusal(tmp_path):
    pool = specimens(tmp_path)
    tracemalloc.start()
    try:
        read = [try_case(pool, seed) for seed in [*range(60), 1309, 3166]]
    finally:
        tracemalloc.stop()
    assert 0.1 < sum(read) / len(read) < 0.9
