"""Templates and callbacks name a definition in text, and are listed as possible users."""

import pytest

from stilltrue import ImportGraph, User
from tests.import_graph.building import graph_of

CARTS = {
    "rb": "class Cart\n  def total; end\nend",
    "php": "<?php class Cart { function total() {} }",
    "cs": "class Cart { int total() => 1; }",
    "py": "class Cart:\n    def total(self): ...",
    "go": "package a\ntype Cart struct{}\nfunc (c Cart) total() {}",
    "java": "class Cart { int total() { return 1; } }",
}


@pytest.mark.parametrize(
    ("language", "template", "unrelated", "use"),
    [
        ("rb", "a.html.erb", "<%# a.total %><%= total %> a.total", "<%= @cart&.total %>"),
        ("rb", "a.html.haml", "%p.total The total", "%p= cart.total"),
        ("php", "a.blade.php", "a.total {{ $total }}", "@if($cart->total())"),
        ("php", "a.html.twig", "{{ cart.totals }}", "{% if cart.total %}"),
        ("cs", "A.cshtml", "<p>a.total</p>", "<p>@Model.total()</p>"),
        ("py", "a.html", "<script>a.total</script>", "{{ cart.total }}"),
        ("go", "a.tmpl", "a.total", "{{ .total }}"),
        ("java", "a.jsp", "a.total", "${cart.total()}"),
    ],
)
def test_only_the_code_of_a_template_counts(language, template, unrelated, use):
    graph = graph_of({f"cart.{language}": CARTS[language], template: f"{unrelated}\n{use}"})
    assert graph.users(f"cart.{language}", "total") == [User(template, 2, "", False)]


def test_a_helper_needs_no_receiver_and_an_edit_to_a_template_shows(repo):
    repo.write({"cart_helper.rb": "module CartHelper\n  def total; end\nend", "a.erb": ""})
    graph = ImportGraph.from_directory(repo.root)
    assert graph.users("cart_helper.rb", "total") == []
    repo.write({"a.erb": "<%= total %>"})
    assert graph.refresh().users("cart_helper.rb", "total") == [User("a.erb", 1, "", False)]


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("rb", "class A < Cart # validate :total\nbefore_save :a, :total\nend"),
        ("rb", "class A < Cart; before_save :total?; has :total\nvalidates :a, if: :total\nend"),
        ("php", "<?php f([Other::class, 'total'], 'total');\nRoute::get([Cart::class, 'total']);"),
        ("php", "<?php class A extends Cart {\nfunction a() { f([$this, 'total']); } }"),
    ],
)
def test_a_callback_that_is_given_by_name_is_a_possible_user(language, source):
    sources = {f"cart.{language}": CARTS[language], f"a.{language}": source}
    graph = graph_of(sources | {"other.php": "<?php class Other { function total() {} }"})
    users = graph.users(f"cart.{language}", "total")
    assert [(user.line, user.certain) for user in users] == [(2, False)]
