"""Git may bring locked text that the agent did not write."""

import pytest
from support.agents import FREE, PAY, TEST, Agent, commit, make_shop, shell

THEIRS = PAY.replace("bank.check", "bank.verify")
NEW_TEST = "\n\ndef test_new():\n    assert True\n"
BREAK = "sed -i s/take/steal/ src/pay.py"


@pytest.fixture
def agent(stet):
    """On `main`. The branch `other` has changed the locked block, and lost a test and a lock."""
    make_shop(stet)
    stet.git("checkout", "-qb", "other")
    stet.git("rm", "-q", "tests/test_pay.py")
    commit(stet, {"src/pay.py": THEIRS, ".stetlocks": "keep src/pay.py:charge\n"})
    stet.git("checkout", "-q", "main")
    commit(stet, {"main.txt": "main\n"})
    return Agent(stet)


@pytest.mark.parametrize(
    "commands",
    [
        ["git checkout other", "git checkout main"],
        ["git merge --no-edit other"],
        ["git rebase other"],
        ["git cherry-pick other", "git revert --no-edit HEAD"],
        ["git reset --hard other"],
        ["git checkout other -- src/pay.py", "git restore -SW src"],
        ["git checkout -b mine other && echo x > x && git add x && git commit -m x"],
    ],
)
@pytest.mark.parametrize("line_ends", ["", "crlf"])
def test_text_from_a_commit_that_existed_is_no_breach(stet, agent, commands, line_ends):
    if line_ends:
        stet.git("config", "core.autocrlf", "true")
        shell(stet, "git rm -rq --cached . && git reset --hard")
    agent.start()
    for command in commands:
        head = stet.git("reflog") + stet.git("status", "-s")
        assert not agent.runs(command), command
        assert stet.git("reflog") + stet.git("status", "-s") != head
    assert not agent.stop()
    assert not stet.git("diff")


def test_one_block_may_have_a_precedent_while_another_breaks_a_lock(stet, agent):
    stet.run("lock", "src/pay.py:refund")
    agent.start()
    assert not agent.before(agent.edit_call("src/pay.py", "bank.check", "bank.verify"))
    heard = agent.writes("src/pay.py", THEIRS.replace(*FREE))
    assert "refund" in heard.agent and "charge" not in heard.agent
    assert stet.read("src/pay.py") == THEIRS


@pytest.mark.parametrize("in_one_turn", [True, False])
def test_a_persons_work_goes_into_a_stash_and_comes_out_again(stet, agent, in_one_turn):
    mine = PAY.replace("bank.take", "bank.draw").replace("def refund", "# KEEP AS-IS\ndef refund")
    stet.write("src/pay.py", mine)
    agent.start()
    assert not agent.runs("git stash") and stet.read("src/pay.py") == PAY
    if not in_one_turn:
        agent.start()
    assert not agent.runs("git stash pop") and stet.read("src/pay.py") == mine


@pytest.mark.parametrize("between", ["git checkout ahead~", "git merge ahead", "git commit --allow-empty -m mine"])
def test_a_persons_work_comes_out_of_a_stash_after_head_has_moved(stet, agent, between):
    stet.git("checkout", "-qb", "ahead")
    commit(stet, {"main.txt": "ahead\n"})
    commit(stet, {"src/pay.py": "# Pays.\n" + PAY})
    stet.git("checkout", "-q", "main")
    stet.write("src/pay.py", mine := PAY.replace("bank.take", "bank.draw"))
    agent.start()
    assert not agent.runs("git stash") and not agent.runs(between) and not agent.runs("git stash pop")
    assert stet.read("src/pay.py").endswith(mine)


def test_a_test_that_was_merged_in_the_turn_may_not_go_again(stet, agent):
    stet.git("checkout", "-qb", "ahead")
    commit(stet, {"tests/test_pay.py": TEST + NEW_TEST})
    stet.git("checkout", "-q", "main")
    agent.start()
    assert not agent.runs("git merge ahead")
    assert agent.writes("tests/test_pay.py", TEST) and stet.read("tests/test_pay.py") == TEST + NEW_TEST


@pytest.mark.parametrize("move", ["git checkout other", "git merge --no-edit other"])
def test_a_breach_after_a_checkout_in_one_call_gets_the_new_heads_text_back(stet, agent, move):
    agent.start()
    assert "put back" in agent.runs(f"{move}; sed -i s/bank.verify/print/ src/pay.py").agent
    assert stet.read("src/pay.py") == THEIRS


def test_uncommitted_locks_stay_out_of_a_stash_and_the_agent_hears_how_to_go_on(stet, agent):
    stet.git("rm", "-q", "--cached", ".stetlocks", ".claude/settings.json")
    stet.git("commit", "-qm", "as before Stet")
    stet.write("old.txt", "changed\n")
    stet.write("new.txt", "new\n")
    before = stet.tree()
    agent.start()
    assert "`git stash pop` will fail" in agent.runs("git stash -u").agent
    assert agent.before(agent.edit_call("src/pay.py", "take", "steal")).denial
    assert not agent.runs("git stash pop; git stash drop")
    assert stet.tree() == before


def test_a_clean_merge_of_two_changes_in_one_block_stands(stet, agent):
    commit(stet, {"src/pay.py": PAY.replace("cents)\n\n\n", "cents)\n    done()\n\n\n")})
    agent.start()
    assert not agent.runs("git merge --no-edit other")
    assert "verify" in stet.read("src/pay.py") and "done()" in stet.read("src/pay.py")


def test_what_is_fetched_in_the_turn_is_no_breach(stet, agent, tmp_path):
    stet.git("clone", "-q", ".", str(tmp_path / "theirs"))
    stet.git("remote", "add", "origin", str(tmp_path / "theirs"))
    agent.start()
    shell(stet, f"{BREAK}; git rm tests/*; git commit -am theirs", tmp_path / "theirs")
    assert not agent.runs("git pull origin main")
    assert "steal" in stet.read("src/pay.py") and "tests/test_pay.py" not in stet.tree()


@pytest.mark.parametrize(
    "command",
    [
        f"{BREAK}; git commit -am mine",
        f"{BREAK}; git stash; git stash apply",
        f"git checkout -b mine; {BREAK}; git commit -am mine; git checkout main; git merge --no-ff --no-edit mine",
        f"git init --bare ../b; git remote add b ../b; {BREAK}; git commit -am mine; git push b main; git fetch b",
        "git rm tests/test_pay.py; git commit -m mine",
    ],
)
def test_the_agents_own_commits_excuse_nothing(stet, agent, command):
    agent.start()
    assert "put back" in agent.runs(command).agent
    assert (stet.read("src/pay.py"), stet.read("tests/test_pay.py")) == (PAY, TEST)


def test_removing_the_newest_test_lock_or_comment_is_a_breach_though_a_commit_looks_so(stet, agent):
    before = stet.tree()
    locks = stet.read(".stetlocks") + "keep old.txt\n"
    commit(stet, {"tests/test_pay.py": TEST + NEW_TEST, ".stetlocks": locks})
    commit(stet, {"src/pay.py": PAY.replace("def refund", "# KEEP AS-IS\ndef refund")})
    after = stet.tree()
    agent.start()
    agent.does(lambda: [stet.write(name, content) for name, content in before.items()])
    assert stet.tree() == after


def test_a_locked_paragraph_may_not_become_a_copy_of_another(stet, agent):
    commit(stet, {"a.md": (text := "<!-- KEEP AS-IS -->\nOne.\n\n<!-- KEEP AS-IS -->\nTwo.\n")})
    agent.start()
    assert agent.writes("a.md", text.replace("One", "Two")) and stet.read("a.md") == text


def test_a_work_tree_in_the_project_is_a_workspace_of_its_own(stet, agent):
    agent.start()
    assert not agent.runs("git worktree add trees/one")
    agent.cwd = stet.root / "trees/one"
    assert "put back" in agent.runs(BREAK).agent and stet.read("trees/one/src/pay.py") == PAY
    agent.cwd = stet.root
    assert not agent.runs("git worktree remove trees/one") and not agent.stop()
    assert not (stet.root / "trees/one").exists()


def test_a_locked_file_of_a_submodule_follows_only_its_head(stet, agent):
    shell(stet, "git init -q lib && cd lib && for n in 1 2; do echo $n > x; git add x; git commit -m $n; done")
    commit(stet, {".stetlocks": "keep lib/**\n"})
    agent.start()
    assert not agent.runs("git -C lib checkout HEAD~") and agent.writes("lib/x", "3\n")
    assert stet.read("lib/x") == "1\n"


def test_during_a_conflict_it_reports_and_puts_nothing_back(stet, agent):
    commit(stet, {"src/pay.py": PAY.replace("bank.check", "bank.test")})
    agent.start()
    assert "during a merge" in agent.runs("git merge other").user
    assert "<<<<<<<" in stet.read("src/pay.py")
    resolved = PAY.replace("bank.check", "bank.both")
    assert not agent.before(write := agent.call("Write", file_path="src/pay.py", content=resolved))
    agent.after(write)
    agent.does(lambda: commit(stet, {"src/pay.py": resolved}))
    assert stet.read("src/pay.py") == resolved
    assert "put back" in agent.runs(BREAK).agent and stet.read("src/pay.py") == resolved
