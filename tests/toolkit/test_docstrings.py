"""Whatever a docstring says reaches the model, once."""

import pytest

from stilltrue import define_tool

BOTH = {"a": "First.", "b": "Second."}


@pytest.mark.parametrize(
    ("docstring", "description", "notes"),
    [
        ("\n    Args:\n        a: First.\n        b: Second.\n    ", "add", BOTH),
        ("Args:\n        a: First.\n        b: Second.\n    ", "add", BOTH),
        ("Args:\n  a: First.\n  b: Second.\n\nAdd them.", "Add them.", BOTH),
        ("Add.\nArgs:\n  a (int, optional): First.\n  b - Second.", "Add.", BOTH),
        ("Add.\n\nArguments:\n- `a`: First.\n- `b`: Second.", "Add.", BOTH),
        ("Add.\n\nArgs:\n  a: First.\n  b Second.\n\na is not b.", "Add.\n\na is not b.", BOTH),
        ("Add.\n\nArgs:\n  a: First.\n  Mind!\n  b: Second.", "Add.\n\nArgs:\n  Mind!", BOTH),
        ("Add.\n\nArgs:\n  a: One.\n\n    b: two.", "Add.", {"a": "One. b: two."}),
        ("Add.\n\nArgs:\n  c: No such.", "Add.\n\nArgs:\n  c: No such.", {}),
        (
            "Add.\n\nArgs:\n  a: First.\n\nWarning:\n  b: is lost.\n\nRaises:\n  OSError: Full.",
            "Add.\n\nWarning:\n  b: is lost.\n\nRaises:\n  OSError: Full.",
            {"a": "First."},
        ),
        (
            "Add.\n\nParameters\n----------\na, b : int\n Terms.\n\nNotes\n-----\na\n    is kept.",
            "Add.\n\nNotes\n-----\na\n    is kept.",
            {"a": "Terms.", "b": "Terms."},
        ),
        (
            "Add.\n\n:param int a: First.\n:type a: int\n:param b Second.\n:returns: The sum.",
            "Add.\n\n:returns: The sum.",
            BOTH,
        ),
    ],
)
def test_each_part_has_its_place(docstring, description, notes):
    def add(a: int, b: int): ...

    add.__doc__ = docstring
    tool = define_tool(add)
    properties = tool.input_schema["properties"]
    assert tool.description == description
    assert {k: v["description"] for k, v in properties.items() if "description" in v} == notes
