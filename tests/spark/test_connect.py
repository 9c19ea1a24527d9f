import os
import socket
import subprocess
import sys
import time

import psutil
import pytest

from tests.desk import column, step, values

pytestmark = pytest.mark.xdist_group("spark")


@pytest.fixture
def server(needs_spark, tmp_path):
    """A Spark Connect server of the test's own, on 127.0.0.1."""
    import pyspark

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = ["connect.grpc.binding.address=127.0.0.1", f"connect.grpc.binding.port={port}", "ui.enabled=false"]
    line = [f"{pyspark.__path__[0]}/bin/spark-submit", "--master", "local[2]"]
    line += [word for setting in settings for word in ("--conf", f"spark.{setting}")]
    line += ["--class", "org.apache.spark.sql.connect.service.SparkConnectServer"]
    told = {"SPARK_HOME": pyspark.__path__[0], "PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1"}
    process = psutil.Popen(line, env=os.environ | told, cwd=tmp_path, stderr=subprocess.DEVNULL)
    while not any(each.laddr.port == port for each in process.net_connections()):
        assert process.poll() is None
        time.sleep(0.2)
    yield f"sc://127.0.0.1:{port}"
    process.terminate()
    process.wait()


@pytest.mark.skipif(sys.platform == "win32", reason="starts the server by a shell script")
def test_a_plan_runs_through_spark_connect(desk, server, monkeypatch):
    monkeypatch.setenv("ONEFOLD_PART_MB", "0.01")  # so that these few rows are shuffled
    plan = desk.plan(values("a", "b", "a"), step("survive", by="v", prefer=[{"highest": "id"}]))
    desk.call("run", plan, "--engine", "spark", "--master", server)
    assert column(desk.rows(), "id") == ["3", "2"]
