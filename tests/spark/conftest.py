import importlib.util
import shutil

import pytest


@pytest.fixture(scope="session")
def needs_spark():
    if not importlib.util.find_spec("pyspark"):
        pytest.skip('Spark needs PySpark: pip install ".[spark]"')
    if not shutil.which("java"):
        pytest.skip("Spark needs Java 17 or later")
