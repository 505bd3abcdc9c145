import json
import random
from hashlib import sha256
from pathlib import Path

import pytest

from stilltrue import CodebaseMemory, StilltrueWarning
from stilltrue.errors import InvalidInputError
from stilltrue.redaction import named, redact, redact_json

# Made up, and put together here so that no scanner takes this file for a leak.
RANDOM = "q7Zp2Lx9Vb4Nc8Rt1Kd6Mw3Hy5Jf0GsAeUoI"
KEY = f"-----BEGIN RSA {'PRIVATE'} KEY-----\n{RANDOM}\n{RANDOM}==\n-----END RSA PRIVATE KEY-----"


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("Uses {} in CI.", "AKIA" + RANDOM[:16].upper()),
        ("Uses {}.", f"ghp_{RANDOM}"),
        ("Uses `{}`.", f"github_pat_{RANDOM}_{RANDOM}"),
        ("Uses {}.", f"sk-ant-api03-{RANDOM}-{RANDOM}"),
        ("Uses {}.", f"sk-proj-{RANDOM}"),
        ("Uses {}.", f"sk_live_{RANDOM}"),
        ("Uses {}.", f"xoxb-1234567890-{RANDOM}"),
        ("Uses {}.", f"AIza{RANDOM[:35]}"),
        ("Uses {}.", f"hf_{RANDOM}"),
        ("Uses {}.", f"eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.{RANDOM}"),
        ("密钥是{}。", f"ghp_{RANDOM}"),
        ("Before\n{}\nafter", KEY),
        ("Cut short: {} and so on.", KEY[:68]),
        ("postgresql://app:{}@db.example.com/prod", "hunter"),
        ("redis://:{}@cache:6379", "p@ssw0rd"),
        ("amqp://guest:{}@queue/", "pa/ss+word"),
        ("https://user:{}@example.com, or mail a@example.com", "1234"),
        ("postgresql://db/app?password={}&sslmode=require", "s3cr3tpw"),
        ("Authorization: Bearer {}", RANDOM),
        ("AWS_SECRET_ACCESS_KEY={}", f"{RANDOM}/+ab"),
        ('API_KEY: str = "{}"', "0123456789abcdef0123456789abcdef"),
        ('{{"password": "{}"}}', "swordfish"),
        ("The admin password is {}.", "Tr0ub4dor"),
        ("DB_PASSWORD={}", "hunter2"),
        ("DB_PASSWORD={}", "swordfish"),
        ("**Password:** {}", RANDOM),
        ("mysql --password {} app", RANDOM),
        ('os.getenv("DB_PASSWORD", "{}")', RANDOM),
        ("const secret = process.env.JWT_SECRET || '{}'", RANDOM),
        ('API_KEY: str | None = (\n    "{}"\n)', RANDOM),
        ('const apiKey string = "{}"', RANDOM),
        ('var secret = []byte("{}")', RANDOM),
        ('SECRET_KEY_BASE = "{}"', RANDOM),
        ('SECRET_KEY = "{}"', f"%{RANDOM}"),
        ("postgres://app:{}@db", f"${RANDOM}"),
        ("app:{}@tcp(db:3306)/app", "hunter"),
        ('{{"Authorization": "Token {}"}}', RANDOM),
        ("Uses {} in CI.", f"acme_live_{RANDOM}"),
        ("https://{}@github.com/team/shop", RANDOM),
        ("https://{}:@api.example.com", RANDOM.lower()),
        ("https://blob.example.com/a?sv=1&sig={}&se=2", f"{RANDOM}%3D"),
        ("SECRET_KEY_BASE={}", "0123456789abcdef" * 40),
        ("APP_KEY={}", f"base64:{RANDOM}="),
        ("JWT_SECRET={}", "super-secret-words"),
        ("API_TOKEN={}", "abc123xyz"),
        ("deploy --api-key {}", "ab;cd$ef12"),
        ("deploy --api-key {} --force", RANDOM),
        ("ENV API_TOKEN {}", RANDOM),
        ("aws configure set aws_secret_access_key {}", RANDOM),
        ("machine example.com login app password {}", "hunter2"),
        ("curl -u {}: https://example.com", RANDOM),
        ("Server=db;Password={};User Id=app", "a;b$c1d2"),
        ("password: {}", "$2b$12$" + RANDOM),
        ("DB_PASSWORD={}", "x$y(1z"),
        ("${{DB_PASSWORD:-{}}}", "hunter2"),
        ('client.setApiKey("{}")', RANDOM),
        ('password = "{}"', 'a\\"b c1'),
        (r"{{\\\"token\\\":\\\"{}\\\"}}", RANDOM),
        (r'"A=1\nAPI_TOKEN={}\nB=2"', RANDOM),
    ],
)
def test_a_secret_is_replaced_and_the_rest_kept(text, secret):
    assert redact(text.format(secret)) == text.format("[REDACTED]")
    assert redact(text.format("[REDACTED]")) == text.format("[REDACTED]")


@pytest.mark.parametrize("password", ["swordfish", "hunter2", "my_own_words", "k9;$x&Lm2", RANDOM])
@pytest.mark.parametrize(
    "text",
    [
        "Set DB_PASSWORD_PROD={} first.",
        "Run `PGPASSWORD={} psql`.",
        "ENV DB_PASSWORD {}",
        "DB_PASS={}\r\nDB_USER=app",
        "environment:\n  DB_PASSWORD: {}\n",
        "Server=db;Password={};Timeout=5",
        "wget --password={} x",
        "The password for the staging database is '{}'.",
        'PASSWORD = """{}"""',
        "CREATE ROLE app WITH PASSWORD '{}';",
        "create role app with password '{}';",
        "ALTER USER app IDENTIFIED WITH mysql_native_password BY '{}';",
        r"{{\"user\": \"app\", \"password\": \"{}\"}}",
        "migrate --db-password '{}' --all",
        "curl -sS -u admin:{} https://example.com",
        "curl https://example.com \\\n  --user 'admin:{}'",
        "mysql -u root -p{} shop",
        "sshpass -p '{}' ssh host",
        "docker login -u app -p {} registry",
        "<server><password>{}</password></server>",
        '<wsse:Password Type="text"><![CDATA[{}]]></wsse:Password>',
        '<entry key="db.password">{}</entry>',
        '<add key="DbPassword" value="{}" />',
        "- name: DB_PASSWORD\n  value: {}\n",
        '{{"name": "DB_PASSWORD", "value": "{}"}}',
    ],
)
def test_a_password_is_replaced_however_it_is_given(text, password):
    assert redact(text.format(password)) == text.format("[REDACTED]")
    assert redact(text.format("[REDACTED]")) == text.format("[REDACTED]")


@pytest.mark.parametrize(
    "text", ['password = "{}"', "passphrase: '{}'", "<password>{}</password>", "PASSWORD '{}'"]
)
def test_a_password_may_hold_spaces(text):
    assert redact(text.format("correct horse battery")) == text.format("[REDACTED]")


@pytest.mark.parametrize(
    "holding",
    [
        lambda secret: {"env": [{"name": "API_TOKEN", "value": secret}]},
        lambda secret: {"Key": "db_password_prod", "Value": secret},
        lambda secret: {"api_key": {"prod": secret, "owner": "team-42-payments"}},
        lambda secret: {"headers": [["X-Api-Key", secret]], "tags": ["password", "login"]},
        lambda secret: {"argv": ["deploy", "--api-key", secret, "--force"]},
    ],
)
def test_metadata_may_hold_a_name_apart_from_its_value(holding):
    assert redact_json(holding(RANDOM)) == holding("[REDACTED]")


def test_redacting_again_changes_nothing():
    chance = random.Random(0)
    pieces = [*" \n=:;'\"\\<>$@", "password", "API_TOKEN", "--", "://", "curl -u ", "a1", RANDOM]
    for _ in range(3000):
        once = redact("".join(chance.choices(pieces, k=chance.randint(2, 12))))
        assert redact(once) == once


@pytest.mark.parametrize(
    "text",
    [
        "PASSWORD_MIN_LENGTH=12, PASSWORD_HASHER=bcrypt and PASSWORD_RESET_TIMEOUT=259200",
        "DB_PASSWORD_FILE=/run/secrets/db1 and MAX_TOKENS=4096",
        "The --password option and --api-key $API_KEY are read once.",
        "ENV API_TOKEN ${API_TOKEN}",
        '{"password": "This field is required.", "pwd": "Enter your password"}',
        'input("Password: ") + name + "!"',
        'url = "?password=" + password + "&user=" + user',
        "connect(password=password,user=user1)",
        "docker run -u 1000:1000 app, then mysql -u root -p shop",
        "<password>${env.DB_PASSWORD}</password> or --password <password> </dev/null",
        'cache_key = "9fceb02d0ae598e95dc970b74767f19372d61af8"',
        "https://deploy-service-account@example.com/repo",
        "The charge pi_3MtwBwLkdIwHu7ix28a3tqPa failed.",
        "test_parsesHttp2ResponsesWithUtf8HeadersAndTrailers is slow.",
        f"integrity sha512-{RANDOM}{RANDOM}==",
        'fields = ["old_password", "new_password1"]; token_class = JWTBearerToken',
        "The image build-9fceb02d0ae598e95dc970b74767f19372d61af8 runs as web-7d4b9c8f6d-x2k9p.",
        "signing_key: ed25519.Ed25519PrivateKey",
        "DB_PASSWORD: required in production. run(PASSWORD=args.password, API_TOKEN=API_TOKEN)",
        "max_tokens = max_tokens_per_1_minute",
        "POST /token HTTP/1.1 gives the token RFC6749 describes.",
        "Fixed in 9fceb02d0ae598e95dc970b74767f19372d61af8.",
        "sha256: e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
        "The request 123e4567-e89b-12d3-a456-426614174000 failed.",
        "AbstractSingletonProxyFactoryBeanConfigurationResolver2 is slow.",
        "See task-queue-worker-configuration-defaults and sk-learn-style-estimators.",
        "token = self.refresh_access_token(user)",
        "secret_key = settings.SESSION_SIGNING_KEY_V2",
        "password = request.form['password']",
        'TOKEN_NAME = "token"; api_key = "OPENAI_API_KEY"',
        "The password is hashed with bcrypt, and the token is refreshed.",
        "The token is base64-encoded, and the password is bcrypt-hashed.",
        "Send Bearer <token>, or use Basic authentication.",
        "postgresql://app:${DB_PASSWORD}@db/app and http://localhost:8080/@me",
        "The password is SHA256 hashed, and the token is base64url-encoded.",
        "postgresql://app:$DB2_PASSWORD@db/app",
        'token_id = "123e4567-e89b-12d3-a456-426614174000"',
        '{"token": token, "commit": "9fceb02d0ae598e95dc970b74767f19372d61af8"}',
        "ssh://git@example.com:22/repo",
        "It checks for -----BEGIN PRIVATE KEY----- at the start.",
    ],
)
def test_what_only_looks_long_or_random_is_left(text):
    assert redact(text) == text


@pytest.mark.parametrize(
    "piece",
    [
        "://a:",
        'token("a1',
        "password=",
        "token=a.",
        "eyJ",
        "-----BEGIN PRIVATE KEY-----",
        "Bearer A",
        "curl -u ",
        "<password>",
        "a_key_",
        'token="\\',
    ],
)
def test_repetitive_text_is_no_trouble(piece):
    assert redact(f"{piece * 20_000} ghp_{RANDOM}").endswith("[REDACTED]")


def test_a_finding_that_redaction_makes_too_long_to_import_is_refused(memory):
    with pytest.raises(InvalidInputError, match="secrets redacted, content has 8,006"):
        memory.store('password="abcd" '.ljust(8000, "x"))


def test_no_secret_reaches_the_disk(repo, tmp_path):
    repo.write({"pay.py": f"def charge_card():\n    return post(key='sk_live_{RANDOM}')\n"})
    shared = tmp_path / "shared.jsonl"
    shared.write_text(json.dumps({"content": f"Imported ghp_{RANDOM}"}))
    metadata = {"env": [{"api_key": RANDOM}], "url": f"https://a:{RANDOM}@example.com", "n": 1}
    with CodebaseMemory(root=repo.root) as memory:
        with pytest.warns(StilltrueWarning, match="secret"):
            noted = memory.store(f"CI uses ghp_{RANDOM}.", metadata=metadata)
        with pytest.warns(StilltrueWarning, match="secret"):
            coded = memory.store("charge_card has the key inline.", file_path="pay.py")
        with pytest.warns(StilltrueWarning, match="secret"):
            memory.import_file(shared)
        assert memory.get(noted)["metadata"]["env"] == [{"api_key": "[REDACTED]"}]
        repo.edit("pay.py", "sk_live_", "sk_live_2")  # the fingerprint came before the redaction
        assert memory.get(coded)["status"] == "stale"
        assert RANDOM not in json.dumps(memory.list_all())
        written = [file for file in Path.home().rglob("*") if file.is_file()]
        assert Path(memory.database) in written
        assert not any(RANDOM.encode() in file.read_bytes() for file in written)


def test_the_scanner_finds_tokens_that_look_like_a_hash(memory):
    pytest.importorskip("kingfisher_sdk")
    text = "Deploys of 9fceb02d0ae598e95dc970b74767f19372d61af8 to Pulumi 用 {}."
    with_token = text.format(f"pul-{sha256(b'made up').hexdigest()[:40]}")
    assert redact(with_token) == with_token
    with pytest.warns(StilltrueWarning, match="secret"):
        id = memory.store(with_token)
    assert memory.get(id)["content"] == text.format("[REDACTED]")


def test_a_secret_that_was_stored_under_earlier_rules_stays_out_of_files(memory, repo, monkeypatch):
    repo.write({"db.py": f"def connect():\n    run('deploy --api-key {RANDOM}')\n    return 1\n"})
    repo.commit()
    with monkeypatch.context() as earlier:
        earlier.setattr(named, "find", lambda text: [])
        text = f"`connect` needs DB_PASSWORD_PROD={RANDOM}"
        id = memory.store(text, file_path="db.py", metadata={"run": f"ENV API_TOKEN {RANDOM}"})
        assert memory.get(id)["content"] == text
    repo.edit("db.py", "return 1", "return 2")
    assert "return 1" in memory.get(id)["diff"]
    assert RANDOM not in memory.get(id)["diff"]
    export = repo.root.parent / "export.jsonl"
    for write in (lambda: memory.export_file(export),) * 2 + (lambda: memory.share([id]),):
        with pytest.warns(StilltrueWarning, match=f"{id} holds what looks like a secret"):
            write()
    files = [export, *(repo.root / ".stilltrue").rglob("*.*")]
    assert not [file for file in files if RANDOM in file.read_text("utf-8")]
    assert memory.unshared() == []
