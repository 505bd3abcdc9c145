from stilltrue.checkout import Checkout
from stilltrue.symbols.cache import SymbolCache
from stilltrue.symbols.dependencies import DependencySearch
from stilltrue.symbols.index import SymbolIndex

FILES = {
    "store.py": "class Store:\n    def save(self):\n        return 1\n",
    "mail.py": "class Mailer:\n    def deliver(self):\n        return 1\n",
    "service.py": """import json
from store import Store

class Service:
    def __init__(self):
        self.store = Store()

    def put(self, mailer):
        self.store.save()
        mailer.deliver()
        return json.dumps(mailer.nowhere)
""",
}


def test_it_tells_what_is_certain_guessed_outside_and_unresolved(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    index = SymbolIndex(SymbolCache(Checkout(tmp_path)))

    used = DependencySearch(index).of("service.py", index.definition("service.py", "Service.put"))

    assert [each[:5] for each in used.found] == [
        ("service.py", "Service.store", 9, True, False),
        ("store.py", "Store.save", 9, True, True),
        ("mail.py", "Mailer.deliver", 10, False, True),
        ("", "json", 11, True, False),
    ]
    assert [each.name for each in used.unresolved] == ["deliver", "nowhere"]


def test_a_ruby_method_uses_overrides_in_other_files_and_the_methods_that_it_sends(tmp_path):
    files = {
        "task.rb": "module Rake\nclass Task\ndef due?\nend\n"
        "def run(all)\nall.each(&:wait!) if due?\nall.send(:close)\nputs :idle\nend\nend\nend\n",
        "file_task.rb": "module Rake\nclass FileTask < Task\ndef due?\nend\nend\nend\n",
        "job.rb": "class Job\n"
        + "".join(f"def {it}\nend\n" for it in ("due?", "wait!", "close", "idle"))
        + "end\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    index = SymbolIndex(SymbolCache(Checkout(tmp_path)))

    used = DependencySearch(index).of("task.rb", index.definition("task.rb", "Task.run"))

    found = {each.symbol for each in used.found}
    assert found == {"Task.due?", "FileTask.due?", "Job.wait!", "Job.close"}
