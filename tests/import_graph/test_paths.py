"""Ruby, C and C++, whose imports are paths."""

import pytest

from stilltrue.import_graph.commands import commands_for, left_out, whole_files
from stilltrue.import_graph.file_graph import FileGraph
from stilltrue.import_graph.index import SourceIndex
from stilltrue.languages.commands import Command
from stilltrue.languages.engine.cases import find_cases
from stilltrue.languages.imports import Project
from stilltrue.languages.reading import outline_of
from tests.import_graph.building import graph_of, imported_by

RUBY_FILES = "lib/shop.rb lib/shop/cart.rb lib/shop/json.rb spec/helper.rb other/lib/shop/cart.rb"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('require "shop/cart"', "lib/shop/cart.rb"),
        ("require('shop/cart.rb') if old?", "lib/shop/cart.rb"),
        ('require "helper"', "spec/helper.rb"),
        ('require_relative "../lib/shop"', "lib/shop.rb"),
        ('autoload :Cart, "shop/cart"', "lib/shop/cart.rb"),
        ('def f\n  load "shop.rb"\nend', "lib/shop.rb"),
        ('require File.expand_path("../helper", __FILE__)', "spec/helper.rb"),
        ('require File.expand_path("../lib/shop", __dir__)', "lib/shop.rb"),
        ('require File.join(File.dirname(__FILE__), "..", "lib", "shop")', "lib/shop.rb"),
        ('require "#{__dir__}/helper"', "spec/helper.rb"),
        ('require "json"', ""),
        ('# require "shop"\nrequire name', ""),
    ],
)
def test_ruby_loads_by_path(source, expected):
    assert imported_by("spec/a_spec.rb", source, RUBY_FILES) == expected


def test_a_gemspec_names_load_paths():
    gemspec = {"shop.gemspec": 'Gem::Specification.new { |s| s.require_paths = ["ruby"] }'}
    assert imported_by("bin/a.rb", 'require "cart"', "ruby/cart.rb", gemspec) == "ruby/cart.rb"


@pytest.mark.parametrize(
    "helper",
    [
        'Dir[File.join(__dir__, "support", "**", "*.rb")].sort.each { |f| require f }',
        'Rails.root.glob("spec/support/**/*.rb").each { |f| require f }',
        'Dir["./spec/support/**/*.rb"].each { |f| require f }',
        'require "support/deep/#{name}"',
        'require_relative "support/deep/" + name',
        '$LOAD_PATH << folder\nrequire "deep/clock"',
        "script = \"require 'support/deep/clock'\"",
    ],
)
def test_rspec_loads_a_helper_and_all_that_it_may_load(helper):
    sources = {".rspec": "--color\n--require spec_helper\n", "spec/spec_helper.rb": helper}
    graph = graph_of(sources, "spec/a_spec.rb spec/support/deep/clock.rb lib/other.rb")
    assert graph.affected_tests(["spec/support/deep/clock.rb"]) == ["spec/a_spec.rb"]
    assert graph.affected_tests(["lib/other.rb"]) == []


MODELS = {
    "app/models/user.rb": "class User\n  def name; end\nend",
    "app/models/admin/user.rb": "module Admin\n  class User\n    def name; end\n  end\nend",
    "app/models/admin/role.rb": "class Admin::Role\nend",
    "spec/stub_spec.rb": "class Stub\nend",
}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("User.new", "app/models/user.rb"),
        ("Admin::User.new", "app/models/admin/user.rb"),
        ("module Admin\n  User.new\nend", "app/models/admin/user.rb"),
        ("module Admin\n  class A\n    ::User.new\n  end\nend", "app/models/user.rb"),
        ("class A\n  include Admin\n  Role\nend", "app/models/admin/role.rb"),
        ('belongs_to :owner, class_name: "Admin::Role"', "app/models/admin/role.rb"),
        ("# User\nStub.new\nRole", ""),
    ],
)
def test_ruby_finds_constants_by_name(source, expected):
    assert imported_by("app/a.rb", source, sources=MODELS) == expected


def test_ruby_users_leave_out_a_namesake():
    graph = graph_of(MODELS | {"a.rb": "User.new.name", "b.rb": "Admin::User.new.name"})
    for path, user in [("app/models/user.rb", "a.rb"), ("app/models/admin/user.rb", "b.rb")]:
        for symbol in ("User", "User#name"):
            assert [(it.path, it.certain) for it in graph.users(path, symbol)] == [(user, True)]


def test_a_rails_test_may_reach_the_whole_application_and_its_own_comes_first():
    graph = graph_of(
        MODELS
        | {
            "config/application.rb": "class Application < Rails::Application\nend",
            "test/test_helper.rb": 'require_relative "../config/application"',
            "test/login_test.rb": 'require "test_helper"\nget "/login"',
            "test/user_test.rb": 'require "test_helper"\nUser.new',
        }
    )
    tests = ["test/user_test.rb", "test/login_test.rb"]
    assert graph.affected_tests(["app/models/user.rb"]) == tests


@pytest.mark.parametrize(
    ("path", "source", "is_test"),
    [
        ("spec/cart_spec.rb", "", True),
        ("test/test_cart.rb", "class A < T\n  def test_a; end\nend", True),
        ("test/test_helper.rb", "class TestCase < T\nend", False),
        ("app/models/ab_test.rb", "class AbTest\nend", False),
        ("spec/factories/ab_test.rb", "factory :ab_test", False),
        ("lib/templates/model_spec.rb", "describe <%= name %> do\n  it 'a'\nend", False),
        ("test/test-cart.c", "", True),
        ("tests/parse.c", "int main(void) {}", True),
        ("tests/test_util.c", "int help(void) {}", False),
        ("src/latest.c", "int main(void) {}", False),
    ],
)
def test_what_is_a_test(path, source, is_test):
    assert graph_of({path: source}).stats()["tests"] == is_test


def test_rails_runs_its_tests_but_for_those_in_a_browser():
    graph = FileGraph(Project(frozenset({"web/bin/rails"}), lambda path: ""), SourceIndex())
    model, system = "web/test/cart_test.rb", "web/test/system/cart_test.rb"
    assert left_out(graph, [model, system]) == {system}
    command = Command("web", ("ruby", "bin/rails", "test", "test/cart_test.rb"))
    assert commands_for(graph, whole_files([model])) == [command]


C_FILES = "include/shop/cart.h src/util.h src/os/time.h gen/api/rates.h other/include/shop/cart.h"


@pytest.mark.parametrize(
    ("source", "settings", "expected"),
    [
        ('#include "util.h"', {}, "src/util.h"),
        ("#  include <shop/cart.h>", {}, "include/shop/cart.h"),
        ('#include "../gen/api/rates.h"', {}, "gen/api/rates.h"),
        ('int a[] = {\n#include "rates.h"\n};', {}, "gen/api/rates.h"),
        ("#include <time.h>", {}, ""),
        ('// #include "util.h"', {}, ""),
        ("#include <rates.h>", {"Makefile": "CFLAGS = -Igen/api"}, "gen/api/rates.h"),
        (
            "#include <rates.h>",
            {"src/CMakeLists.txt": "target_include_directories(a PUBLIC ${ROOT}/gen/api)"},
            "gen/api/rates.h",
        ),
    ],
)
def test_c_includes(source, settings, expected):
    assert imported_by("src/a.c", source, C_FILES, settings) == expected


C_SHOP = {
    "include/shop.h": "int total(int n);\nextern int rate;\n",
    "src/sum.c": '#include "shop.h"\nint total(int n) { return n; }\n',
    "src/rates.c": "int rate = 2;\n",
    "src/other.c": "static int total(int n);\nstatic int total(int n) { return 0; }\n"
    "int other(void) { return total(1); }\n",
    "src/old.c": "int total(int n);\nint old(void) { return total(1); }\n",
    "tests/test_shop.c": '#include "shop.h"\nint main(void) { return total(1); }\n',
    "tests/test_alone.c": "int main(void) { return 0; }\n",
}


def test_a_source_reaches_those_who_include_what_declares_it():
    graph = graph_of(C_SHOP)
    for source in ("src/sum.c", "src/rates.c"):
        assert graph.affected_tests([source]) == ["tests/test_shop.c"]
    assert graph.affected_tests(["src/other.c"]) == []


@pytest.mark.parametrize(
    "prototype",
    [
        "PUBLIC(item *) total(int n);",
        "API int (total) (int n);",
        "EXTERN int API total OF((int n));",
    ],
)
def test_macros_do_not_hide_a_prototype(prototype):
    graph = graph_of(C_SHOP | {"include/shop.h": prototype})
    assert graph.affected_tests(["src/sum.c"]) == ["tests/test_shop.c"]


def test_c_users_come_through_prototypes_and_leave_out_a_static_namesake():
    users = graph_of(C_SHOP).users("src/sum.c", "total")
    assert {(it.path, it.certain) for it in users} == {
        ("src/old.c", True),
        ("tests/test_shop.c", True),
    }


def test_c_may_be_called_by_the_tests_of_any_package_around_it():
    crate = {"Cargo.toml": '[package]\nname = "shop"', "src/lib.rs": "#[test]\nfn sums() {}"}
    selected = graph_of(C_SHOP | crate).select_tests(["src/sum.c"])
    assert selected.tests == ["tests/test_shop.c", "src/lib.rs"]


def test_a_class_leads_to_the_sources_of_its_methods():
    graph = graph_of(
        {
            "include/shop.h": "namespace shop {\nclass API Cart {\n public:\n  int total();\n};\n}",
            "src/sum.cc": '#include "shop.h"\nint shop::Cart::total() { return 1; }',
            "sum_test.cc": '#include "shop.h"\nTEST(Cart, Sums) {\n  Cart c;\n  c.total();\n}',
            "list.cc": 'TEST_CASE("lists") {\n}',
        }
    )
    assert graph.stats()["tests"] == 2
    assert graph.affected_tests(["src/sum.cc"]) == ["sum_test.cc"]
    users = graph.users("src/sum.cc", "Cart::total")
    assert [(it.path, it.line, it.certain) for it in users] == [("sum_test.cc", 4, True)]


def test_a_header_stands_for_its_source_whatever_macros_hide():
    graph = graph_of(
        {"a.h": "DECLARE_ALL", "a.c": '#include "a.h"\nDEFINE_ALL', "b.c": '#include "a.h"'}
    )
    assert graph.importers("a.c") == ["b.c"]


@pytest.mark.parametrize(
    ("path", "source", "expected"),
    [
        ("a_spec.rb", 'describe Cart do\n  it "adds" do\n  end\nend', [("Cart", "adds", 2, 3)]),
        ("a_test.rb", "class A < T\n  def test_a\n  end\nend", [("A", "test_a", 2, 3)]),
        ("a.cc", "TEST_F(Cart, Adds) {\n  f();\n}", [("Cart", "Adds", 1, 3)]),
        ("a.cc", 'TEST_CASE("adds", "[cart]") {\n  f();\n}', [("adds", 1, 3)]),
        ("a.c", "void test_adds(void) {\n}\nint main() {}", [("test_adds", 1, 2)]),
    ],
)
def test_cases(path, source, expected):
    cases = find_cases(path, outline_of(path, source))
    assert [(*case.names, *case.spans[0]) for case in cases] == expected


def test_a_rails_model_imports_those_that_its_associations_mean():
    associations = (
        "has_many :line_items\n  has_many :categories\n  belongs_to :by, class_name: 'User'"
    )
    models = {"line_item": "LineItem", "category": "Category", "user": "User", "by": "By"}
    sources = {f"{file}.rb": f"class {name}\nend" for file, name in models.items()}
    graph = graph_of({**sources, "cart.rb": f"class Cart\n  {associations}\nend"})
    found = [(edge.line, edge.imported) for edge in graph.edges("cart.rb") if edge.kind == "import"]
    assert found == [(2, "line_item.rb"), (3, "category.rb"), (4, "user.rb")]


def test_an_operator_leads_only_to_sources_that_see_its_header():
    sources = {
        "a.hpp": "bool operator==(A, A);",
        "compare.cpp": '#include "a.hpp"\nbool operator==(A, A) { return true; }',
        "b.hpp": "void operator<<(B, B);",
    }
    assert graph_of(sources).importers("compare.cpp") == ["a.hpp"]


def test_the_tests_of_a_copied_library_are_not_the_projects():
    case = '#include "a.h"\nTEST(A, B) {}'
    sources = dict.fromkeys(["test/a.cc", "test/gtest/b.cc", "third_party/z/c.cc"], case)
    graph = graph_of(sources, "a.h LICENSE test/LICENSE third_party/z/LICENSE")
    assert graph.affected_tests("a.h") == ["test/a.cc", "test/gtest/b.cc"]
