import random

import pytest

from stilltrue.languages.reading import outline_of
from stilltrue.languages.registry import LANGUAGES, language_of
from stilltrue.redaction import MARK, redact, redact_lines
from stilltrue.symbols.redacted import redacted_lines, redacted_text

# In each, § is a plain word, which only its name gives away.
ASSIGNED = [
    ("a.py", 'password: Final[str] = (\n    "§"\n)\n'),
    ("a.py", 'user, password = "me", "§"\n'),
    ("a.py", 'def f(é="é", password: str | None = "§"): pass\n'),
    ("a.py", 'self.db_password = given or "§"\n'),
    ("a.py", 'settings["password"] = """\n§\n"""\n'),
    ("a.ts", 'class A { private readonly password?: Secret<string> = "§" }\n'),
    ("a.ts", 'const a = {\n  password:\n    isTest ? other : "§",\n}\n'),
    ("a.js", "const password = process.env.DB ?? `§`\n"),
    ("a.go", 'package a\nvar user, password string = "me", "§"\n'),
    ("a.go", 'package a\nfunc f() { user, password := "me", `§` }\n'),
    ("a.go", 'package a\nvar a = A{Password:\n"§"}\n'),
    ("a.rs", 'const PASSWORD: &\'static str = r#"§"#;\n'),
    ("a.rs", 'fn f() { let mut password: String = "§".to_string(); }\n'),
    ("A.java", 'class A { char[] password =\n  "§".toCharArray(); }\n'),
    ("a.kt", 'val password: String? = "§"\n'),
    ("a.kt", 'class A(val user: String = "admin", val password: String? = "§")\n'),
    ("a.kt", 'fun f(user: String = "admin", password: String? = "§") {}\n'),
    ("A.cs", 'class A { public string Password { get; private set; }\n = @"§"; }\n'),
    ("A.cs", 'class A { public string Password =>\n "§"; }\n'),
    ("a.c", 'const char wifi_password[MAX + 1] = "§";\n'),
    ("a.c", 'struct a b = { .user = "admin", .password =\n "§" };\n'),
    ("a.c", '#define wifi_password "§" // of the lab\n'),
    ("a.rb", "password = <<~TEXT\n  §\nTEXT\n"),
    ("a.cpp", 'const std::string password{"§"};\n'),
    ("a.rb", 'def f\n  @password ||= "§"\nend\n'),
    ("a.php", "<?php\n$password ??= '§';\n"),
    ("a.php", "<?php\n$password = <<<TEXT\n§\nTEXT;\n"),
    ("a.php", "<?php\n$a = ['user' => 'admin', 'password' =>\n '§'];\n"),
    ("a.swift", 'let password: String? = "§"\n'),
    ("a.swift", 'func f(user: String = "admin", password: String? = "§") {}\n'),
]


@pytest.mark.parametrize(("path", "source"), ASSIGNED)
def test_a_string_that_is_assigned_to_a_password_is_hidden_and_nothing_else(path, source):
    assert redacted_text(path, source.replace("§", "swordfish")) == source.replace("§", MARK)


@pytest.mark.parametrize(("path", "source"), ASSIGNED)
def test_the_same_string_stays_under_another_name(path, source):
    for name in ("password", "Password", "PASSWORD"):
        source = source.replace(name, "colour")
    source = source.replace("§", "swordfish")
    outline = outline_of(path, source)
    assert redacted_lines(outline, range(1, 9)) == outline.lines


def test_every_language_is_tried():
    assert {language_of(path).name for path, _ in ASSIGNED} == {each.name for each in LANGUAGES}


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.py", 'password = os.environ["DB_PASSWORD"]\n'),
        ("a.py", 'password = form.get("secret", "") if mode == "basic" else None\n'),
        ("a.py", 'password = Field(label="Something", widget="masked")\n'),
        ("a.py", 'def password():\n    """Documented"""\n    log("called")\n'),
        ("a.ts", 'const password = () => { log("called") }\n'),
        ("a.ts", 'const kind = isSet ? password\n : "none given"\n'),
        ("a.rs", 'fn f() { let password = env!("DB_PASSWORD"); }\n'),
        ("a.kt", 'val password = settings["database"]\n'),
        ("a.swift", 'let password = read("database")\n'),
    ],
)
def test_a_string_that_only_leads_to_a_password_stays(path, source):
    assert redacted_text(path, source) == source


def test_a_default_that_looks_chosen_is_hidden_inside_a_call():
    source = 'password = SecretStr(getenv("DB", "§"))\n'
    assert redacted_text("a.py", source.replace("§", "hunter22")) == source.replace("§", MARK)


def test_one_line_is_judged_by_the_name_on_the_line_above():
    outline = outline_of("a.py", 'password = (\n    "swordfish"\n)\n')
    assert redacted_lines(outline, [2]) == [f'    "{MARK}"']


def test_lines_keep_their_numbers_and_hide_what_a_text_would():
    key = "-----BEGIN PRIVATE" + " KEY-----\nabc\ndef\n-----END PRIVATE KEY-----"
    pieces = [key, "\n", "\n", " x ", ' password="swordfish" ', "\nmarker\n"]
    chance = random.Random(0)
    for _ in range(200):
        text = "".join(chance.choices(pieces, k=8))
        before, after = text.split("\n"), redact_lines(text.split("\n"))
        assert [line == "marker" for line in after] == [line == "marker" for line in before]
        assert list(filter(None, after)) == list(filter(None, redact(text).split("\n")))
