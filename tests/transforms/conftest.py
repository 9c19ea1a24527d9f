import polars as pl
import pytest


@pytest.fixture(params=["one frame", "many parts"])
def any_engine(request, monkeypatch):
    """Runs the test twice: the second time, tables are cut into parts of a row or two."""
    if request.param == "many parts":
        monkeypatch.setenv("ONEFOLD_PART_MB", "0.0002")


@pytest.fixture
def lines(desk):
    """Runs steps on CSV text, or on a frame with types, and gives the output's lines with | between cells."""

    def run(content, *steps, port=None, **options):
        if isinstance(content, pl.DataFrame):
            content.write_parquet(desk.folder / "in.parquet")
            content, options = (desk.folder / "in.parquet").read_bytes(), {"source": "in.parquet", **options}
        side = {"side": {"type": "write", "input": f"s{len(steps)}.{port}", "path": "side.csv"}} if port else {}
        desk.replay(desk.plan(content, *steps, **{**options, "extra": options.get("extra", {}) | side}))
        written = pl.read_csv(desk.folder / ("side.csv" if port else "out.csv"), has_header=False, infer_schema=False)
        return ["|".join(row) for row in written.fill_null("").rows()]

    return run
