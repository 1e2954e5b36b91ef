import subprocess
import sys

from support.stet import PROJECT


def check(tmp_path, needs):
    (tmp_path / "CMakeLists.txt").write_text(f"cmake_minimum_required(VERSION 3.25)\nproject(p CXX)\n{needs}\n")
    command = [sys.executable, PROJECT / "scripts/check_packages.py", tmp_path]
    return subprocess.run(command, capture_output=True, text=True)


def test_a_build_package_may_be_used(tmp_path):
    done = check(tmp_path, "find_library(sodium sodium REQUIRED)")
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_package_that_only_the_tests_install_is_caught(tmp_path):
    done = check(tmp_path, "find_package(GTest REQUIRED)\nfind_library(rapidcheck rapidcheck REQUIRED)")
    assert done.returncode == 1
    assert "libgtest-dev" in done.stdout
    assert "librapidcheck-dev" in done.stdout
