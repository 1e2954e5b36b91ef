import subprocess
import sys

import pytest
from support.stet import PROJECT


def check(source):
    return subprocess.run([sys.executable, PROJECT / "scripts/check_layers.py", source], capture_output=True, text=True)


def test_the_source_keeps_to_its_layers():
    done = check(PROJECT / "src")
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(
    ("files", "complaint"),
    [
        ({"core/text/a.h": '"infra/system/b.h"'}, "may not include"),
        ({"jobs/edit/a.h": '"jobs/review/b.h"'}, "may not include"),
        ({"frontends/cli/a.h": '"frontends/mcp/b.h"'}, "may not include"),
        ({"frontends/cli/a.h": '"jobs/edit/plan/plan.h"'}, "private"),
        ({"core/patch/a.h": '"core/reply/reply.h"'}, "may not include"),
        ({"core/text/a.h": "<filesystem>"}, "pure"),
        ({"core/text/a.cpp": "<unistd.h>"}, "infra/system"),
        ({"jobs/watch/a.cpp": "<sys/stat.h>"}, "infra/system"),
        ({"infra/workspace/a.cpp": "<linux/fs.h>"}, "infra/system"),
        ({"main.cpp": "<csignal>"}, "infra/system"),
        ({"infra/system/a.h": "<poll.h>"}, "only a .cpp file"),
        ({"core/anchor/a.h": '"core/outline/b.h"', "core/outline/b.h": '"core/anchor/c.h"'}, "cycle"),
        ({"jobs/gadfly/a.h": '"infra/context/b.h"', "infra/context/b.h": '"core/patch/c.h"'}, "Gadfly"),
    ],
)
def test_a_breach_is_caught(tmp_path, files, complaint):
    for name, header in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"#include {header}\n")
    done = check(tmp_path)
    assert done.returncode == 1
    assert complaint in done.stdout
