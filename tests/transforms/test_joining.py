import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from transforms.joining import joined

keys = st.integers(-5, 12) | st.just(2**63 - 1)


@pytest.mark.parametrize("how", ["inner", "left", "semi", "anti"])
@given(st.lists(keys), st.lists(keys, unique=True))
def test_row_numbers_join_as_any_keys_do(how, ours, theirs):
    left, right = (pl.DataFrame({"k": cells}, schema={"k": pl.Int64}) for cells in (ours, theirs))
    left, right = left.with_row_index("a"), right.with_row_index("b")
    assert_frame_equal(joined(left, right, ["k"], how), left.join(right, on="k", how=how, maintain_order="left"))
