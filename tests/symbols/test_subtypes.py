from stilltrue.checkout import Checkout
from stilltrue.symbols.cache import SymbolCache
from stilltrue.symbols.catalogue import family_of
from stilltrue.symbols.index import SymbolIndex
from stilltrue.symbols.subtypes import Subtypes


def test_bases_that_many_files_declare_are_followed_once(repo, monkeypatch):
    plugin = "class Entity(Plain): ...\nclass Light(Entity): ...\nclass Plain(Light): ...\n"
    files = {f"plugin_{n}.py": plugin for n in range(40)}
    files |= {"fan.py": "class Fan(Toggle): ...\n", "toggle.py": "class Toggle(Switch): ...\n"}
    repo.write(files)
    index = SymbolIndex(SymbolCache(Checkout(repo.root)))
    asked, scanned = [], index.scanned
    monkeypatch.setattr(index, "scanned", lambda *given: asked.append(given) or scanned(*given))
    assert Subtypes(index, family_of("fan.py")).files_among(files, {"Switch"}) == [
        "fan.py",
        "toggle.py",
    ]
    assert len(asked) < 10 * len(files)
