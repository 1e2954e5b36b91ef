import pytest


def found(stet, *arguments):
    listed = stet.run("references", *arguments, "--json").json["references"]
    return [f"{each['file']}:{each['line']} {each['kind']} {each['block']}".strip() for each in listed]


def test_each_line_has_its_kind_and_its_block(stet):
    stet.write(
        "cart.py", 'class Cart:\n    # total\n    def total(self):\n        """The total."""\n        return 0\n'
    )
    stet.write("gift.py", "class Gift(\n    cart.Cart,\n):\n    def total(self):\n        return 1  # No total.\n")
    stet.write("bill.py", "class Bill:\n    def total(self):\n        return subtotal + totals\n")
    stet.write("pay.py", 'from x import (\n    total,\n)\n\n\ndef pay(c):\n    return f"sum {c.total()}"\n')
    stet.write("a.md", "# Paying\n\nCall “total”.\n")
    everything = [
        "bill.py:2 definition Bill.total",
        "cart.py:3 definition Cart.total",
        "gift.py:4 override Gift.total",
        "pay.py:7 use pay",
        "pay.py:2 import",
        "a.md:3 mention Paying",
        "cart.py:2 mention Cart.total",
        "cart.py:4 mention Cart.total",
        "gift.py:5 mention Gift.total",
    ]
    assert found(stet, "total") == everything
    assert found(stet, "Cart.total") == found(stet, "Cart::total()") == found(stet, "Gift#total") == everything[1:]
    assert found(stet, "module.total") == everything
    assert stet.run("references", "total", "--in", "pay.py", "-n", "1").out == (
        'pay.py:7  use in pay\n    return f"sum {c.total()}"\n'
    )


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.ts",
            "interface A {\n  run(): void;\n}\nclass B implements A {\n  run() {}\n}\nfunction f() {\n  b.run();\n}\n",
        ),
        ("a.go", "type A interface {\n\trun()\n}\n\nfunc (b *B) run() {}\n\nfunc f() {\n\tb.run()\n}\n"),
        (
            "A.java",
            "interface A {\n  void run();\n}\nclass B implements A {\n  public void run() {}\n"
            "\n  void f() {\n    run();\n  }\n}\n",
        ),
        (
            "a.rs",
            "trait A {\n    fn run(&self);\n}\nimpl A for B {\n    fn run(&self) {}\n}\n"
            "fn f<'a>(b: &'a B) {\n    g::<'a>(b.run(), 'x');\n}\n",
        ),
        (
            "a.cpp",
            "struct A {\n  virtual void run();\n};\nstruct B : A {\n  void run() {}\n};\nvoid f() {\n  b->run();\n}\n",
        ),
        ("a.rb", "class A\n  def run; end\nend\nclass B < A\n  def run; end\nend\ndef f\n  b.run\nend\n"),
        (
            "a.scala",
            "trait A {\n  def run(): Unit\n}\nclass B extends A {\n  def run() = 1\n}\ndef f() = {\n  b.run()\n}\n",
        ),
    ],
)
def test_languages(stet, name, text):
    stet.write(name, text)
    assert [each.split()[:2] for each in found(stet, "run")] == [
        [f"{name}:2", "definition"],
        [f"{name}:5", "override"],
        [f"{name}:8", "use"],
    ]


def test_definitions_that_are_no_blocks(stet):
    stet.write("a.go", "const (\n\tsize = 1\n)\n")
    stet.write("a.py", "if x:\n    size = 1\nf(\n    size=1,\n)\n")
    stet.write("a.ts", "enum E {\n  size,\n}\n")
    stet.write("b.py", "class B:\n    def __init__(self):\n        self.size: int = 1\n")
    assert found(stet, "size") == [
        "a.go:2 definition size",
        "a.py:2 definition size",
        "a.ts:2 definition E.size",
        "b.py:3 definition B.size",
        "a.py:4 use",
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_files_as_people_save_them(stet, encoding, ending):
    stet.write("a.py", "def größe():\n    return größer\ngröße()".replace("\n", ending).encode(encoding))
    assert found(stet, "größe") == ["a.py:1 definition größe", "a.py:3 use"]


@pytest.mark.parametrize("in_git", [False, True])
def test_it_leaves_out_what_search_does(stet, in_git):
    for name in [".env", "build/a.py", "node_modules/a.js", "a.min.js", "yarn.lock", "old/a.py"]:
        stet.write(name, "connect()\n")
    stet.write("a.bin", b"\0\1 connect \0")
    stet.write(".gitignore", "build/\n")
    stet.write("stet.yaml", "ignore: [old/**]\n")
    (stet.home / "outside.py").write_text("connect()\n")
    (stet.root / "link.py").symlink_to(stet.home / "outside.py")
    stet.write("a.py", 'connect(password="hunter2hunter2")\n')
    if in_git:
        stet.git("init")
    assert stet.run("references", "connect").out == 'a.py:1  use\n    connect(password="**************")\n'


def test_past_the_limit_the_definition_is_kept_and_the_rest_counted(stet):
    for number in range(30):
        stet.write(f"a{number}.py", "from z import load\n\n\ndef f():\n    return load(load())\n")
    stet.write("z.py", "def load():\n    pass\n")
    assert found(stet, "load", "-n", "3")[0] == "z.py:1 definition load"
    assert "58 more lines" in stet.run("references", "load", "-n", "3").err
    assert len(found(stet, "load", "-n", "0")) == 61


def test_what_is_no_name(stet):
    assert "Nothing found" in stet.run("references", "absent").err
    for text in ["two words", "", "Cart."]:
        assert "is not a name" in stet.run("references", text, code=2).err
