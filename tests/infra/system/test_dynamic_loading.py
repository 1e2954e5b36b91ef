"""The libraries that are loaded on first use."""

import pytest


@pytest.fixture
def without_libraries(stet):
    """The loader stops at the first file of the right name, even an empty one."""
    for name in ("libcurl.so.4", "libpq.so.5"):
        (stet.home / name).touch()
    stet.env["LD_LIBRARY_PATH"] = str(stet.home)
    return stet


def test_an_edit_with_no_model_needs_neither(without_libraries):
    without_libraries.write("a.md", "Use Redis.\n")
    without_libraries.run("edit", "a.md", "-m", "Change Redis to Memcached", "--yes")
    assert without_libraries.read("a.md") == "Use Memcached.\n"


def test_a_missing_libcurl_is_named_with_its_packages(without_libraries, model):
    without_libraries.configure(model.config("openai-chat"))
    without_libraries.write("a.md", "Use Redis.\n")
    said = without_libraries.run("edit", "a.md", "-m", "Say why", "--yes", code=2).err
    assert "cannot load libcurl.so.4" in said
    assert "libcurl4 on Debian or Ubuntu, or libcurl on Fedora or RHEL" in said
    assert not model.requests


def test_a_missing_libpq_is_named_with_its_packages(without_libraries):
    said = without_libraries.run("store", "copy", f"postgresql:///db?host={without_libraries.home}", code=2).err
    assert "needs libpq" in said
    assert "libpq5 on Debian or Ubuntu, or libpq on Fedora or RHEL" in said
