from stilltrue.guard.change import change_of_file, change_since

CART = "def total(items):\n    return sum(items)\n\n\ndef count(items):\n    return len(items)\n"


def named(change):
    return [(each.name, bool(each.old), bool(each.new)) for each in change.definitions]


def test_a_renamed_file_is_one_file_and_layout_is_no_change(repo):
    (repo.root / "cart.py").write_text(CART)
    repo.commit()
    (repo.root / "cart.py").unlink()
    edited = CART.replace("sum(items)", "sum( items )").replace("len(items)", "len(items) + 1")
    (repo.root / "basket.py").write_text(edited)
    with change_since(repo.root) as change:
        assert change.files == [("cart.py", "basket.py")]
        assert named(change) == [("count", True, True)]


def test_before_the_first_commit_everything_is_added(repo):
    (repo.root / "cart.py").write_text(CART)
    with change_since(repo.root) as change:
        assert named(change) == [("total", False, True), ("count", False, True)]


def test_one_edit_is_compared_with_the_text_before_it(repo):
    (repo.root / "cart.py").write_text(CART.replace("count", "size"))
    change = change_of_file(repo.root, "cart.py", CART)
    assert named(change) == [("count", True, False), ("size", False, True)]
