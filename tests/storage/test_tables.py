import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sievelab.errors import SievelabError
from sievelab.storage.atomic import atomic
from sievelab.storage.rows import rows_of, table_from_rows
from sievelab.storage.tables import VERSION_KEY, read_table, write_rows

SCHEMA = pa.schema(
    [("text", pa.string()), ("count", pa.int64()), ("real", pa.float64()), ("set", pa.list_(pa.int32()))]
)
ROWS = st.fixed_dictionaries(
    {
        "text": st.none() | st.text(),
        "count": st.none() | st.integers(-(2**63), 2**63 - 1),
        "real": st.none() | st.floats(allow_nan=False),
        "set": st.none() | st.lists(st.integers(0, 10**6)),
    }
)


@given(st.lists(ROWS, max_size=12))
def test_rows_convert_as_arrow_would(rows):
    table = table_from_rows(rows, SCHEMA)
    table.validate(full=True)
    assert table.equals(pa.Table.from_pylist(rows, SCHEMA))
    assert [row | {"set": None if row["set"] is None else list(row["set"])} for row in rows_of(table)] == rows


@pytest.mark.parametrize(
    "damage", [lambda data: data[: len(data) // 2], lambda data: data[:900] + b"\0" * 8 + data[908:]]
)
def test_damage_is_named(tmp_path, damage):
    path = tmp_path / "table.parquet"
    write_rows(path, SCHEMA, [{"real": value} for value in np.random.default_rng(0).random(500)])
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(SievelabError, match=r"table\.parquet: damaged"):
        read_table(path)


def test_a_later_format_is_refused(tmp_path):
    pq.write_table(pa.table({"a": [1]}, metadata={VERSION_KEY: b"99"}), tmp_path / "new.parquet")
    with pytest.raises(SievelabError, match="format 99 is from a later sievelab"):
        read_table(tmp_path / "new.parquet")


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "a.txt").write_text("old")
    with pytest.raises(OSError, match="full"), atomic(tmp_path / "a.txt") as partial:
        partial.write_text("half")
        raise OSError("full")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a.txt", "old")]
