"""A finding that is still true after an ordinary change is never contradicted."""

import pytest

FILES = {
    "py": ("a.py", "def f(url, token):\n    {}\n"),
    "ts": ("a.ts", "export function f(url, token) {{\n  {}\n}}\n"),
    "go": ("a.go", "package a\n\nfunc f(url, token string) {{\n\t{}\n}}\n"),
    "rs": ("a.rs", "fn f(url: &str, token: &str) {{\n    {}\n}}\n"),
    "java": ("A.java", "class A {{\n  void f(String url, String token) {{\n    {}\n  }}\n}}\n"),
    "rb": ("a.rb", "def f(url, token)\n  {}\nend\n"),
    "php": ("a.php", "<?php\nfunction f($url, $token) {{\n  {}\n}}\n"),
}
BODIES = """\
py | `f` puts 100 rows on a page. | return int(url / 100) | return url // 100
py | `f` does not retry. | get(url) | get(url, retry=False)
py | `f` does not retry the url. | get(url) | retry(url, times=0)
py | `f` does not log the token. | sign(token) | log("signing"); sign(token)
py | `f` does not log the token. | sign(token) | log(mask(token))
py | `f` does not log the token. | sign(token) | log(url)
py | The caller of `f` never closes the url. | pass | shut(url)
py | `f` waits, so a caller never closes the url. | wait() | close(url)
py | If it fails, `f` never closes the url. | wait() | close(url)
py | `f` has no size limit. | read(url) | read(url, max_size=None)
py | `f` has no cache. | get(url) | get(url, headers={"Cache-Control": "no-store"})
py | `f` tries 3 times. | [get(url) for _ in range(3)] | [get(url) for _ in range(1, 4)]
py | `f` makes 3 tries. | n = 0; again(n, tries=3) | n = 1; again(n, tries=4)
py | `f` asks 3 servers. | ask([a, b, c], pool=3) | ask([a, b, c], pool=8)
py | `f` has a timeout of 30 seconds. | get(timeout=30) | get(timeout=30000)
py | `f` has a read timeout of 30. | get(timeout=30) | get(timeout=5); read(30)
py | `f` drops 5 percent. | drop(5) | drop(0.05)
py | `f` sleeps about 100 ms. | sleep(100) | sleep(110)
py | `f` takes a size, e.g. 512. | read(size=512) | read(size=640)
py | `f` hangs if the size is 512. | read(size=512) | read(size=640)
py | `f` raises "bad url". | raise E("bad url") | raise E("bad url given")
py | `f` keeps `raw_body` unparsed. | raw_body = get(url) | body = get(url)
py | `f` calls `sign_in`. | sign_in(); log("sign_in") | sign_in(); log("done")
py | `f` sends json. | log("json"); send(url) | log("sent"); send(url)
py | `f` returns 404 for no url. | return 200 if url else 404 | return 404 if not url else 200
py | `f` gives `a + b + c`. | return a + b + c | return sum((a, b, c))
ts | `f` waits 5 minutes. | wait(5 * 60) | wait(60 * 5)
ts | `f` waits 300 seconds. | wait(300) | wait(5 * 60)
ts | `f` does not follow redirects. | get(url) | get(url, { followRedirects: false })
ts | `f` never throws. | get(url) | get(url, { throwHttpErrors: false })
ts | `f` sends "content-type". | set("content-type") | set("Content-Type")
ts | `f` rejects more than 10 parts. | if (n > 10) no() | if (n >= 11) no()
ts | `f` accepts 204. | ok([204, 205]) | ok([200, 204, 205])
go | `f` answers 404. | w.Write(404) | w.Write(http.StatusNotFound)
go | `f` writes with mode 0644. | write(url, 0644) | write(url, 0o644)
go | `f` uses ioutil to read. | ioutil.ReadAll(url) | files.Read(url)
go | `f` holds no lock. | get(url) | getWithoutLock(url)
rs | `f` reads 1024 bytes. | read(1024); | read(1 << 10);
rs | `f` waits 2 seconds. | wait(from_secs(2)); | wait(from_millis(2000));
rs | `f` does not panic. | get(url); | catch_panic(get);
java | `f` waits 120 seconds. | wait(120, SECONDS); | wait(2, MINUTES);
java | `f` encodes as "UTF-8". | encode("UTF-8"); | encode(StandardCharsets.UTF_8);
rb | `f` uses "strict" mode. | get(mode: "strict") | get(mode: :strict)
rb | `f` does not validate. | save(url) | save(url, validate: false)
php | `f` allows 5 redirects. | get(['max' => 5]); | get(['max' => Limits::REDIRECTS]);
php | `f` does not verify the token. | get($url); | get($url, ['verify' => false]);
"""
WHOLE_FILES = [
    (
        "`f` has no jitter.",
        "def f():\n    # There is no jitter here.\n    sleep(1)\n",
        "def f():\n    #There is no\n    #jitter here.\n    sleep(2)\n",
    ),
    (
        "`f` signs with `_sign`.",
        "def _sign(x):\n    return mac(x)\ndef f(x):\n    return _sign(x)\n",
        "def f(x):\n    return mac(x) + b''\n",
    ),
    (
        "`A.__eq__` compares by id.",
        "class A:\n    id: int\n    def __eq__(self, b):\n        return self.id == b.id\n",
        "@dataclass\nclass A:\n    id: int\n",
    ),
    (
        "`f` makes 3 retries.",
        "RETRIES = 3\ndef f():\n    return [get() for _ in range(RETRIES + 1)]\n",
        "RETRIES = 4\ndef f():\n    return [get() for _ in range(RETRIES)]\n",
    ),
    (
        "`f` reads for 30 seconds.",
        "CONNECT = 30\nREAD = 30\ndef f():\n    get(CONNECT, READ)\n",
        "CONNECT = 10\nREAD = 30\ndef f():\n    get(CONNECT, READ)\n",
    ),
    (
        "`SAFE` has get, put and head.",
        'SAFE = ["get", "put", "head"]\n',
        'SAFE = ["get", "put", "head", "trace"]\n',
    ),
]


def cases():
    for row in BODIES.splitlines():
        language, text, *bodies = row.split(" | ")
        path, template = FILES[language]
        yield pytest.param(path, text, *map(template.format, bodies), id=row)
    for text, before, after in WHOLE_FILES:
        yield pytest.param("a.py", text, before, after, id=text)


@pytest.mark.parametrize(("path", "text", "before", "after"), list(cases()))
def test_a_true_finding_is_not_contradicted(repo, memory, path, text, before, after):
    repo.write({path: before})
    repo.commit()
    id = memory.store(text, file_path=path)
    repo.write({path: after})
    assert memory.get(id)["contradiction"] == ""
