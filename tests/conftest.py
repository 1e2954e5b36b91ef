"""Fixtures for tests that drive the real binary. STET_BINARY names it; the default is build/stet."""

import tempfile
from pathlib import Path

import pytest
from support.postgres import Postgres
from support.real_model import RealModel
from support.scripted_model import ScriptedModel
from support.stet import Stet


@pytest.fixture
def stet(tmp_path):
    return Stet(tmp_path)


@pytest.fixture
def other_file_system(tmp_path):
    shared_memory = Path("/dev/shm")
    if not shared_memory.is_dir() or shared_memory.stat().st_dev == tmp_path.stat().st_dev:
        pytest.skip("there is no second file system")
    with tempfile.TemporaryDirectory(dir=shared_memory) as folder:
        yield Path(folder)


@pytest.fixture
def model():
    with ScriptedModel() as scripted:
        yield scripted


@pytest.fixture(scope="session")
def real_model():
    """For tests under the marker `model`."""
    with RealModel() as real:
        yield real


@pytest.fixture(scope="session")
def postgres():
    server = Postgres()
    yield server
    server.close()
