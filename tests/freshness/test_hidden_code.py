"""Code that a checkout leaves out is not gone."""

import pytest

from stilltrue.errors import InvalidInputError
from tests.repository import Repository

FEES = "def fee_of(card):\n    return 3\n"
PAY = """\
from lib.rates.fees import fee_of
from app.tax import tax_of

def charge_card(card):
    return card.pay(fee_of(card) + tax_of(card))
"""


@pytest.fixture(params=["sparse", "submodule"])
def lib(request, repo, tmp_path):
    """The git commands that hide and show `lib/`, and the reason that is given meanwhile."""
    repo.write({"app/pay.py": PAY, "app/tax.py": "def tax_of(card):\n    return 4\n"})
    if request.param == "sparse":
        repo.write({"lib/rates/fees.py": FEES})
        repo.commit()
        hide, show = ("sparse-checkout", "set", "app"), ("sparse-checkout", "disable")
        return hide, show, "is outside this sparse checkout"
    library = Repository.create(tmp_path / "library")
    library.write({"rates/fees.py": FEES})
    library.commit()
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", library.root, "lib")
    repo.commit()
    hide, show = ("submodule", "deinit", "lib"), ("submodule", "update", "--init")
    return hide, show, "is in the submodule lib, which is not initialised"


def test_hidden_code_is_unverified_until_it_is_back(memory, repo, status, lib):
    hide, show, why = lib
    function = memory.store("fee_of is flat", file_path="lib/rates/fees.py")
    file = memory.store("Nothing here rounds", file_path="lib/rates/fees.py")
    folder = memory.store("Finance owns this", file_path="lib/rates")
    repo.git(*hide)
    repo.write({"app/copy.py": FEES})  # not its new home
    assert status(function) == status(file) == f"unverified: lib/rates/fees.py {why}"
    assert status(folder) == f"unverified: lib/rates {why}"
    with pytest.raises(InvalidInputError, match="Check it out"):
        memory.confirm(function)
    repo.git(*show)
    assert {status(id) for id in (function, file, folder)} == {"fresh"}
    repo.delete("app/copy.py")
    repo.delete("lib/rates/fees.py")
    assert status(file) == "stale: lib/rates/fees.py is gone"


def test_a_hidden_dependency_is_unverified_and_hides_no_other_change(memory, repo, status, lib):
    hide, show, why = lib
    id = memory.store("charge_card is not idempotent", file_path="app/pay.py")
    repo.git(*hide)
    assert status(id) == f"unverified: charge_card depends on lib/rates/fees.py, which {why}"
    repo.git(*show)
    repo.edit("lib/rates/fees.py", "3", "3  # flat")
    assert status(id) == "fresh"
    repo.write({"lib/rates/fees.py": FEES})
    repo.git(*hide)
    repo.edit("app/tax.py", "4", "5")
    assert status(id) == "suspect: charge_card uses tax_of (app/tax.py), which changed"
    repo.edit("app/pay.py", "+", "-")
    assert status(id) == "stale: charge_card changed"


def test_an_earlier_state_does_not_make_a_confirmed_finding_stale(memory, repo, status, lib):
    hide, _, _ = lib
    id = memory.store("charge_card is not idempotent", file_path="app/pay.py")
    repo.edit("app/pay.py", "+", "-")
    memory.confirm(id)
    repo.git(*hide)
    assert status(id).startswith("unverified: charge_card depends on")
