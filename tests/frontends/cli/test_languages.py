"""Names and typed locks in each language, from command to disk. The outlines themselves are in tests/core/outline."""

import pytest
from support.replies import search_replace

# Each file has a block named `pay`, in which 111 stands, and a neighbour with 222. LOCK is a comment's place.
SCRIPT = "<script>\n// LOCK\nfunction pay() {\n  return 111\n}\nfunction other() {\n  return 222\n}\n</script>\n"
FILES = {
    "a.cs": "class A {\n  // LOCK\n  [Authorize(111)]\n  void pay() {}\n\n  [Route(222)]\n  void other() {}\n}\n",
    "a.php": "<?php\n// LOCK\n#[Route(111)]\nfunction pay() {}\n\n#[Route(222)]\nfunction other() {}\n",
    "a.rs": '// LOCK\n#[cfg(v = "111")]\nfn pay() {}\n\nfn other() -> u8 { 222 }\n',
    "a.rb": "class A\n  # LOCK\n  def pay\n    111\n  end\n\n  def other\n    222\n  end\nend\n",
    "a.kt": "// LOCK\n@Retry(111)\nfun pay() {}\n\nfun other() = 222\n",
    "a.swift": "// LOCK\n@available(iOS 111, *)\nfunc pay() {}\n\nfunc other() -> Int { 222 }\n",
    "a.css": "/* LOCK */\npay {\n  order: 111;\n}\nother {\n  order: 222;\n}\n",
    "a.vue": "<template>\n  <p/>\n</template>\n<script>\nexport default {\n  methods: {\n    // LOCK\n    pay() {\n"
    "      return 111\n    },\n    other() {\n      return 222\n    },\n  },\n}\n</script>\n",
    "a.svelte": SCRIPT + "<p>{pay()}</p>\n",
    "script.html": "<body>\n" + SCRIPT + "</body>\n",
    "element.html": '<!-- LOCK -->\n<div id="pay">\n<p>111</p>\n</div>\n<p>222</p>\n',
    "rows.sql": "-- LOCK\nDELETE FROM pay\nWHERE id = 111;\nDELETE FROM other\nWHERE id = 222;\n",
    "functions.sql": "-- LOCK\nCREATE FUNCTION pay() RETURNS int\nLANGUAGE sql STRICT\nAS $$\nSELECT 111;\n$$;\n"
    "CREATE FUNCTION other() RETURNS int\nLANGUAGE sql STRICT\nAS $$\nSELECT 222;\n$$;\n",
    "ci.yml": "steps:\n  # LOCK\n  - name: pay\n    run: a 111\n  - name: other\n    run: a 222\n",
    "a.toml": "# LOCK\n[pay]\na = [\n111,\n]\n\n[other]\na = 222\n",
}


def changing(name, text, number):
    line = next(line for line in text.splitlines(keepends=True) if number in line)
    return search_replace(name, line, line.replace(number, "99"))


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_typed_lock_holds_for_its_whole_block_and_no_further(stet, name, ending):
    text = FILES[name].replace("LOCK", "KEEP AS-IS")
    path = stet.write(name, text.replace("\n", ending).encode())
    stet.run("apply", "-", stdin=changing(name, text, "111"), code=3)
    stet.run("apply", "-", stdin=changing(name, text, "222"))
    assert path.read_bytes() == text.replace("222", "99").replace("\n", ending).encode()


@pytest.mark.parametrize("name", FILES)
def test_only_opens_the_named_block(stet, name):
    text = FILES[name]
    path = stet.write(name, text)
    stet.run("apply", "-", "--only", "pay", stdin=changing(name, text, "222"), code=3)
    stet.run("apply", "-", "--only", "pay", stdin=changing(name, text, "111"))
    assert path.read_text() == text.replace("111", "99")


@pytest.mark.parametrize("name", FILES)
def test_delete_this_takes_the_attributes_too(stet, name):
    path = stet.write(name, FILES[name].replace("LOCK", "DELETE THIS"))
    stet.run("edit", name, "--yes")
    assert "111" not in path.read_text()
    assert "222" in path.read_text()
