"""Times `stet outline` on a file of each language and on one eight times as long: the CPU time of each process."""

import argparse
import tempfile
from pathlib import Path

from apply import cpu_ms

# A file's name, its start, and the piece that is repeated. _N stands for its number.
SAMPLES = [
    ("a.cs", "", "class C_N {\n  [Fact]\n  void F() { G(_N); }\n}\n"),
    ("a.rb", "", "def f_N(a)\n  a + 1\nend\n"),
    ("a.php", "<?php\n", "#[Route]\nfunction f_N($a) {\n  return $a;\n}\n"),
    ("a.kt", "", "@Test\nfun f_N(a: Int) {\n  g(a)\n}\n"),
    ("a.swift", "", "@MainActor\nfunc f_N(a: Int) {\n  g(a)\n}\n"),
    ("a.css", "", ".a_N {\n  color: red;\n}\n"),
    ("a.yml", "steps:\n", "- name: s_N\n  run: |\n    make\n"),
    ("a.toml", "", '[t_N]\na = "b"\n'),
    ("a.sql", "", "CREATE FUNCTION f_N() AS $$\nBEGIN\n  RETURN 1;\nEND $$;\n"),
    ("a.html", "", '<div id="a_N">\n  <p>{{ b }}</p>\n</div>\n'),
    ("a.vue", "<script>\n", "function f_N() {\n  return 1\n}\n"),
    ("scripts.html", "", "<script>\nf_N()\n</script>\n"),
    ("unclosed.html", "", "<div>{{ <!x {%\n"),
    ("unclosed.svelte", "{", "\\` \\' a\n"),
    ("unclosed.sql", "", "/* CREATE PROCEDURE p IS BEGIN */ BEGIN CASE (\n"),
    ("routines.sql", "", "CREATE PROCEDURE p_N IS n NUMBER;\n"),
    ("unclosed.yml", "", "a_N: \"b ' [\n"),
    ("unclosed.rb", "", "a = <<A_N\n"),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stet", default="build/stet")
    parser.add_argument("--pieces", type=int, default=2000)
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    stet = str(Path(arguments.stet).resolve())
    print(f"{'file':<18}{'ms':>8}{'8x ms':>9}{'ratio':>7}")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, start, piece in SAMPLES:
            times = []
            for count in (arguments.pieces, 8 * arguments.pieces):
                (folder / name).write_text(start + "".join(piece.replace("_N", f"_{n}") for n in range(count)))
                times.append(min(cpu_ms([stet, "outline", name], folder, 0) for _ in range(arguments.runs)))
            print(f"{name:<18}{times[0]:>8.1f}{times[1]:>9.1f}{times[1] / times[0]:>7.1f}")


if __name__ == "__main__":
    main()
