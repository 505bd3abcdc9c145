"""A method rests on its class's decorators and settings, and on what sets the fields it reads."""

import pytest

from stilltrue.freshness.anchoring.capture import anchor
from stilltrue.freshness.judging.verdicts import judge

# In each class `send` reads `retries` and not `spare`. 30 is the value that reaches `retries`.
CLASSES = {
    "a.py": """\
        @guarded("admin")
        class Client:
            def __init__(self, retries=30, spare=70):
                self.retries = retries
                self.spare = spare
            def send(self):
                return go(self.retries)
            def other(self):
                return self.retries + 80
        """,
    "a.ts": """\
        @Guarded("admin")
        export class Client {
          constructor(retries = 30, spare = 70) {
            this.retries = retries;
            this.spare = spare;
          }
          send() { return go(this.retries); }
          other() { return this.retries + 80; }
        }
        """,
    "a.js": """\
        @Guarded("admin")
        class Client {
          #retries;
          constructor() {
            const most = 30;
            this.#retries = most;
            this.spare = 70;
          }
          send() { return go(this.#retries); }
          other() { return this.#retries + 80; }
        }
        """,
    "a.go": """\
        package a
        type Client struct {
            retries int `role:"admin"`
            spare int
        }
        func New() *Client { return &Client{retries: 30, spare: 70} }
        func (c *Client) send() int { return run(c.retries) }
        func (c *Client) other() int { return c.retries + 80 }
        """,
    "a.rs": """\
        #[guarded("admin")]
        struct Client { retries: u32, spare: u32 }
        impl Client {
            fn new() -> Self { Self { retries: 30, spare: 70 } }
            fn send(&self) -> u32 { go(self.retries) }
            fn other(&self) -> u32 { self.retries + 80 }
        }
        """,
    "Client.java": """\
        @Guarded("admin")
        public class Client {
          int retries;
          int spare;
          Client() { retries = 30; this.spare = 70; }
          int send() { return go(retries); }
          int other() { int retries; retries = 80; return retries; }
        }
        """,
    "a.kt": """\
        @Guarded("admin")
        class Client {
            var retries: Int
            var spare: Int
            init {
                retries = 30
            }
            fun reset() {
                spare = 70
            }
            fun send(): Int { return go(retries) }
            fun other(): Int { return retries + 80 }
        }
        """,
    "a.cs": """\
        [Guarded("admin")]
        public class Client {
          int retries;
          int spare;
          public Client(int most = 30) { retries = most; spare = 70; }
          int send() { return Go(this.retries); }
          int other() { return retries + 80; }
        }
        """,
    "a.rb": """\
        class Client < Base
          before_action :admin
          def initialize(retries: 30)
            @retries = retries
            @spare = 70
          end
          def send
            go(@retries)
          end
          def other
            @retries + 80
          end
        end
        """,
    "a.php": """\
        <?php
        #[Guarded("admin")]
        class Client {
            function __construct($retries = 30) {
                $this->retries = $retries;
                $this->spare = 70;
            }
            function send() { return go($this->retries); }
            function other() { return $this->retries + 80; }
        }
        """,
    "a.cpp": """\
        class [[guarded("admin")]] Client {
         public:
          Client() : retries(30), spare(70) {}
          int send() { return go(retries); }
          int other() { return retries + 80; }
          int retries;
          int spare;
        };
        """,
    "a.swift": """\
        @Guarded("admin")
        class Client {
            var retries: Int
            var spare: Int
            init(most: Int = 30) {
                self.retries = most
                spare = 70
            }
            func send() -> Int { return go(retries) }
            func other() -> Int { return retries + 80 }
        }
        """,
}


@pytest.fixture
def after(repo, memory, status):
    """Stores a finding on `send` in the first file, edits the last, and gives the verdict."""

    def edit(files, old, new):
        repo.write(files)
        id = memory.store(
            f"It retries, until {new}.", file_path=next(iter(files)), symbols=["send"]
        )
        repo.edit([*files][-1], old, new)
        return status(id)

    return edit


@pytest.mark.parametrize("path", CLASSES)
class TestInEveryLanguage:
    def test_what_sets_a_field_counts(self, after, path):
        expected = f"suspect: Client.send uses what sets Client.retries ({path}), which changed"
        assert after({path: CLASSES[path]}, "30", "31") == expected

    def test_what_decorates_the_class_counts(self, after, path):
        assert after({path: CLASSES[path]}, "admin", "guest").startswith("suspect")

    @pytest.mark.parametrize("number", ["70", "80"])
    def test_another_field_or_method_does_not(self, after, path, number):
        assert after({path: CLASSES[path]}, number, "1") == "fresh"


VIEW = '''\
    class Orders(APIView):
        """Lists orders."""
        permission_classes = [IsAdmin]
        LIMIT = 10
        _cache = 20
        size: int = 30
        name = CharField(40)
        class Meta:
            ordering = ["id"]
        def send(self):
            return 1
    '''
SETTER = """\
    MOST = 30
    class Client:
        def __init__(self, fast):
            self.headers = {}
            self.headers.update(accept="json")
            if fast and ready:
                self.retries = MOST
        def send(self):
            self.sent = True
            return go(self.retries, self.headers)
        def reset(self):
            self.sent = False
    """
RAILS = "class Orders < Base\n  def send\n    1\n  end\n  def other\n  end\nend\n"
INHERITED = {
    "a.py": "from b import B\nclass A(B):\n    def send(self):\n        return self.retries\n",
    "b.py": "class B:\n    def __init__(self):\n        self.retries = 3\n",
}
DATA = {
    "a.ts": "import c from './c.json'\nexport function send() { return c.timeout }\n",
    "c.json": '{"timeout": 30, "name": "a"}',
}
MANIFEST = {
    "a.ts": "import p from './package.json'\nexport function send() { return p.version }\n",
    "package.json": '{"version": "1.0.0", "name": "a"}',
}
# In each, the 1 in the last file decides what `send` does.
ONE_BEHIND = [
    {"a.py": "N = 0\ndef start():\n    global N\n    N = 1\ndef send():\n    return N\n"},
    {"a.ts": "let n = 0\nfunction start() { n = 1 }\nfunction send() { return n }\n"},
    {"a.py": "STEP = 1\nMOST = STEP * 8\ndef send():\n    return MOST\n"},
    {"a.py": "def guard(f):\n    return 1\n@guard\nclass A:\n    def send(self): ...\n"},
    {"a.py": "class A(Model):\n    model_config = Config(strict=1)\n    def send(self): ...\n"},
    {"a.py": "class A:\n    def __init__(self):\n        self._n = 1\n    @property\n"
             "    def n(self): return self._n\n    def send(self): return self.n\n"},
    {"a.py": "from b import B\ndef send(b: B):\n    return b.n\n",
     "b.py": "class B:\n    def __init__(self):\n        self.n = 1\n"},
    {"a.py": "class B:\n    def __init__(self, n):\n        self.n = n\nclass A(B):\n"
             "    def __init__(self): super().__init__(1)\n    def send(self): return self.n\n"},
    {"a.js": "function A() { this.n = 1 }\nA.prototype.send = function () { return this.n }\n"},
    {"a.go": "package a\nfunc (c *C) send() int { return c.n }\n",
     "b.go": "package a\ntype C struct{ n int }\nfunc New() *C { return &C{n: 1} }\n"},
    {"a.go": "package a\n//go:embed q.sql\nvar q string\nfunc send() string { return q }\n",
     "q.sql": "select 1"},
    {"A.java": "@Role(1) class A {\n static class B {\n int send() { return 3; } } }"},
    {"a.rb": "class A\n include Auth\n def send\n end\nend\n",
     "b.rb": "module Auth\n included do\n before_action :step1\n end\nend\n"},
    {"a.rb": "def send\n Limits::MOST\nend\n", "b.rb": "module Limits\n MOST = 1\nend\n"},
    {"a.php": "<?php use X\\Limits; function send() { return Limits::MOST; }",
     "x/Limits.php": "<?php namespace X; class Limits { const MOST = 1; }"},
    {"a/a.swift": "func send() -> Int { return Limits.most }",
     "b/b.swift": "enum Limits { static let most = 1 }"},
    {"a.c": '#include "b.h"\nint send(void) { return MOST; }', "b.h": "enum { MOST = 1 };"},
]  # fmt: skip


@pytest.mark.parametrize(
    ("files", "old", "new"),
    [
        ({"a.py": VIEW}, "IsAdmin", "AllowAny"),
        ({"a.py": VIEW}, '"id"', '"-id"'),
        ({"a.py": VIEW}, "    LIMIT", "    throttle_scope = 'a'\n    LIMIT"),
        ({"a.py": SETTER}, "30", "31"),
        ({"a.py": SETTER}, "fast and", "not fast and"),
        ({"a.py": SETTER}, "json", "xml"),
        ({"a.py": SETTER}, "self.sent = False", "self.retries = 0"),
        ({"a.rb": RAILS}, "  def send", "  skip_before_action :login\n  def send"),
        ({"a.rb": RAILS, "b.rb": "class Base\n  before_action :login\nend\n"}, "login", "log"),
        ({"a.php": "<?php class A extends B { public $on = 1; function send() {} }"}, "1", "2"),
        ({"a.ts": "class A { constructor(private n = 3) {}\n send() { return this.n } }"},
         "3", "4"),
        ({"a.cs": "partial class A { void send() {} }", "b.cs": "[Auth] partial class A {}"},
         "[Auth]", ""),
        (INHERITED, "3", "4"),
        (DATA, "30", "5"),
        *((each, "1", "2") for each in ONE_BEHIND),
        ({"a.rs": 'fn send() { run(include_str!("q.sql")); }', "q.sql": "select 1"}, "1", "2"),
        ({"a.py": "TEXT = read(HERE / 'p.md')\ndef send():\n    return TEXT\n", "p.md": "A"},
         "A", "B"),
        (MANIFEST, "1.0.0", "2.0.0"),
        ({"a.c": '#include "a.h"\nint send(void) { return MAX; }\n', "a.h": "#define MAX 30\n"},
         "30", "5"),
        ({"Api/A.cs": "using Core;\nclass A { int send() { return Lim.Max; } }\n",
          "Core/L.cs": "namespace Core;\nclass Lim { public const int Max = 30; }\n"}, "30", "5"),
    ],
)  # fmt: skip
def test_a_change_to_what_governs_it_is_suspect(after, files, old, new):
    assert after(files, old, new).startswith("suspect")


@pytest.mark.parametrize(
    ("files", "old", "new"),
    [
        *(({"a.py": VIEW}, old, "5") for old in ("Lists", "10", "20", "30", "40")),
        ({"a.py": VIEW}, "[IsAdmin]", "[\n        IsAdmin,  # only\n    ]"),
        ({"a.py": VIEW.replace("(APIView)", "")}, "IsAdmin", "AllowAny"),
        ({"a.py": SETTER}, "False", "None"),
        ({"a.py": SETTER}, "fast and ready", "(\n fast\n and ready\n)"),
        ({"a.rb": RAILS}, "  def other\n  end\n", "  def other\n  end\n  private :other\n"),
        (DATA, '{"timeout": 30, "name": "a"}', '{\n  "name": "a",\n  "timeout": 30\n}\n'),
        (MANIFEST, '"a"', '"b"'),
        ({"a.py": "N = 0\ndef other():\n    N = 1\ndef send():\n    return N\n"}, "1", "2"),
    ],
)
def test_layout_and_what_concerns_others_leave_it_fresh(after, files, old, new):
    assert after(files, old, new) == "fresh"


def test_the_reason_says_what_a_class_lost_or_gained(after):
    bare = "class V:\n    def send(self):\n        return 1\n"
    subject = "suspect: V.send uses what decorates or configures V (a.py), which"
    assert after({"a.py": f"@login\n{bare}"}, "@login\n", "") == f"{subject} is gone"
    assert after({"a.py": bare}, "class", "@exempt\nclass") == f"{subject} is new"


def test_a_class_that_moves_takes_its_parts_along(repo, memory, status):
    repo.write({"a.py": CLASSES["a.py"]})
    id = memory.store("`Client.send` retries.", file_path="a.py")
    repo.move("a.py", "b.py")
    assert status(id) == "fresh: Client.send moved from a.py to b.py"


def shared_text(repo, memory):
    memory.share()
    return "".join(file.read_text() for file in (repo.root / ".stilltrue").glob("*/*"))


@pytest.mark.parametrize("files", [DATA, INHERITED])
def test_what_git_was_not_given_is_not_hashed_into_a_shared_anchor(repo, memory, look, files):
    user, private = files
    repo.write({user: files[user]})
    repo.commit()
    repo.write(files)
    memory.store("`send` is slow.", file_path=user)
    snapshot = look()
    symbol = "<data>" if files is DATA else "B.<set-retries>"
    hashes = snapshot.digest(private), snapshot.definition(private, symbol).fingerprint
    assert not any(each in shared_text(repo, memory) for each in hashes)
    repo.commit()
    assert all(each in shared_text(repo, memory) for each in hashes)


def test_an_earlier_anchor_gains_its_class_from_git_and_is_not_flagged_for_it(repo, look):
    repo.write({"a.py": CLASSES["a.py"]})
    repo.commit()
    made = anchor(look(), "`send` retries.", "a.py")
    for key in ("uses", "resolver"):
        del made["anchors"][0][key]
    repo.edit("a.py", "80", "81")
    assert judge(look(), [made]).status == "fresh"
    repo.edit("a.py", "admin", "guest")
    assert judge(look(), [made]).status == "suspect"
