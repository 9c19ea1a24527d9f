import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import keyring
import pytest
from keyring.backend import KeyringBackend

from plans.sources import read_source
from qkb.errors import OnefoldError

PASSWORD = "s3cr@t/wörd"


@pytest.fixture
def read(desk):
    """Reads bytes or text as a file of that name, and gives the headings and the rows."""

    def rows(content, name="in.csv", **settings):
        if content is not None:
            desk.put(name, content)
        table, rows.report = read_source({"path": name, **settings}, desk.folder)
        return [table.columns, *map(list, table.collect()[table.columns].rows())]

    return rows


@pytest.fixture
def refusal(read):
    def message(*args, **settings):
        with pytest.raises(OnefoldError) as failure:
            read(*args, **settings)
        assert "Something unexpected" not in str(failure.value)
        return str(failure.value)

    return message


class MemoryKeyring(KeyringBackend):
    priority = 0.1

    def __init__(self):
        self.kept = {}

    def get_password(self, service, username):
        return self.kept.get((service, username))

    def set_password(self, service, username, password):
        self.kept[service, username] = password


@pytest.fixture(autouse=True)
def own_keyring(monkeypatch):
    monkeypatch.setattr(keyring.core, "_keyring_backend", MemoryKeyring())


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@pytest.fixture(scope="session")
def mariadb(tmp_path_factory):
    """Like `postgresql`. It speaks MySQL's dialect, and cannot undo a change of schema."""
    pytest.importorskip("pymysql")
    if not (program := shutil.which("mariadbd", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")):
        pytest.skip("MariaDB is not installed (on Debian: apt install mariadb-server)")
    folder, port = tmp_path_factory.mktemp("mariadb"), free_port()
    options = ["--no-defaults", f"--datadir={folder}/data", "--user=root", "--innodb-log-file-size=4M"]
    subprocess.run(["mariadb-install-db", *options, "--skip-test-db"], check=True, capture_output=True)
    setup = "create database crm;\ngrant all on crm.* to ann@localhost identified by 's3cr@t';\n"
    (folder / "init.sql").write_text(setup)
    options += [
        f"--port={port}",
        "--bind-address=127.0.0.1",
        "--socket=socket",
        "--log-warnings=1",
        f"--init-file={folder}/init.sql",
    ]
    with subprocess.Popen([program, *options], stderr=subprocess.PIPE, text=True) as server:
        try:
            assert any("ready for connections" in line for line in server.stderr)
            yield f"mysql://ann@127.0.0.1:{port}/crm", "s3cr@t"
        finally:
            server.kill()


@pytest.fixture(scope="session")
def postgresql():
    """A throw-away server on loopback. Gives its address and its password."""
    pytest.importorskip("psycopg")
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True), shutil.which("initdb")]
    if not found[0]:
        pytest.skip("PostgreSQL is not installed (on Debian: apt install postgresql)")
    programs = Path(found[0]).parent
    user = "nobody" if os.name == "posix" and os.geteuid() == 0 else None  # the server refuses to run as root
    with tempfile.TemporaryDirectory() as name:
        port = free_port()
        Path(name, "password").write_text(PASSWORD, encoding="utf-8")
        if user:
            shutil.chown(name, user)

        def call(program, *args):
            subprocess.run(
                [programs / program, "-D", "data", *args], cwd=name, user=user, check=True, stdout=subprocess.DEVNULL
            )

        call(
            "initdb", "-U", "ann", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "--no-locale", "--no-sync"
        )
        with Path(name, "data", "postgresql.conf").open("a") as settings:
            settings.write(
                f"listen_addresses = '127.0.0.1'\nport = {port}\nunix_socket_directories = ''\nfsync = off\n"
            )
        call("pg_ctl", "start", "-w", "-l", "log")
        try:
            yield f"postgresql://ann@127.0.0.1:{port}/postgres", PASSWORD
        finally:
            call("pg_ctl", "stop", "-m", "immediate")
