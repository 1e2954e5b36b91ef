"""What every command shares: help, and mistakes in the arguments."""

from support.replies import search_replace


def test_a_mistyped_command_or_option_suggests_the_right_one(stet):
    assert "stet apply" in stet.run("aply", code=2).err
    assert "Did you mean `stet review staged`?" in stet.run("review", "stagd", code=2).err
    assert "Did you mean --dry-run?" in stet.run("apply", "-", "--dryrun", code=2).err


def test_a_failure_under_json_is_one_value(stet):
    for arguments in (["apply", "missing.txt"], ["apply", "--root"], ["log", "-n", "many"], ["nonsense"]):
        done = stet.run("--json", *arguments, code=2)
        assert set(done.json["error"]) == {"kind", "message", "hint"}


def test_names_that_look_like_options_or_lists_are_taken_as_typed(stet):
    stet.write("[a,b].txt", "# [x,y]\nold\n")
    stet.write("-reply", search_replace("", "old\n", "new\n"))
    stet.run("apply", "--file", "[a,b].txt", "--", "-reply")
    assert stet.read("[a,b].txt") == "# [x,y]\nnew\n"


def test_options_may_stand_before_a_command_or_a_subcommand(stet):
    stet.git("init")
    assert stet.run("review", "--provider", "builtin", "--json", "staged").json["title"] == "staged changes"
    assert stet.run("--provider", "builtin", "review", "--json", "staged").json["title"] == "staged changes"
    assert stet.run("review", "--instructions", "staged", "--json").json["title"] == "uncommitted work"
    assert stet.run("gadfly", "--json", "rules").json == stet.run("gadfly", "rules", "--json").json
    stet.write("rules", "Studies show that it works.\n")
    assert stet.run("gadfly", "--json", "--", "rules").json["annotations"]


def test_every_command_has_help(stet):
    listing = stet.run("--help").out.split("Commands:\n")[1].split("\n\n")[0]
    for line in listing.splitlines():
        name = line.strip().split("  ")[0]
        assert f"Usage: stet {name}" in stet.run(*name.split(), "--help").out


def test_the_version_is_text_or_json(stet):
    assert stet.run("--version").out == f"stet {stet.run('--json', '--version').json['version']}\n"
