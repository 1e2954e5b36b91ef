"""The store on a real PostgreSQL."""

import subprocess
from pathlib import Path

from support.stet import BINARY


def test_the_store_tests_pass_on_postgresql(stet, postgres):
    url = postgres.new_database()
    program = Path(BINARY).parent / "tests" / "test_infra_store"
    done = subprocess.run(
        [program, "--gtest_filter=StoredRecords.*"],
        env=stet.env | {"STET_TEST_STORE": url},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout
    assert int(postgres.sql(url, "SELECT count(*) FROM stet_records")) > 0


def test_store_copy_moves_records_and_can_be_repeated(stet, postgres):
    stet.write("essay.md", "It is important to note that the the cat sat.\n")
    flags = stet.run("gadfly", "essay.md", "--json").json["annotations"]
    stet.run("gadfly", "dismiss", flags[0]["id"])
    url = postgres.new_database()
    copied = stet.run("store", "copy", url, "--json").json["copied"]
    assert copied > 0
    stet.configure({"store": url})
    assert stet.run("store", "copy", "--json").json == {"copied": 0, "alreadyThere": copied}

    elsewhere = {"STET_HOME": str(stet.home / "another machine")}
    assert flags[0] not in stet.run("gadfly", "essay.md", "--json", env=elsewhere).json["annotations"]


def test_a_database_from_a_newer_stet_is_refused(stet, postgres):
    url = postgres.new_database()
    stet.run("store", "copy", url)
    postgres.sql(url, "INSERT INTO stet_format VALUES (999)")
    assert "newer Stet" in stet.run("store", "copy", url, code=2).err


def test_an_error_never_repeats_the_password(stet):
    done = stet.run("store", "copy", "postgresql://me:hunter2%zz@127.0.0.1/db", code=2)
    assert "not a valid PostgreSQL URL" in done.err
    assert "hunter2" not in done.err


def test_a_second_role_needs_rights_only_on_the_tables(stet, postgres):
    url = postgres.new_database()
    postgres.sql(url, "CREATE ROLE colleague LOGIN; REVOKE CREATE ON SCHEMA public FROM PUBLIC")
    stet.configure({"store": url.replace("user=stet", "user=colleague")})
    said = stet.run("doctor", code=2).out
    assert "permission denied for schema public" in said and "GRANT this role" in said
    stet.run("doctor", env={"STET_STORE": url})
    assert "permission denied for table" in stet.run("doctor", code=2).out
    postgres.sql(url, "GRANT SELECT, INSERT, UPDATE, DELETE ON stet_records, stet_format TO colleague")
    stet.run("doctor")
