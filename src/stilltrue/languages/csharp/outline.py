"""The definitions and tokens of a C# file."""

import tree_sitter_c_sharp
from tree_sitter import Language, Node, Parser

from stilltrue.languages.csharp.directives import parse_branches, read_directives
from stilltrue.languages.engine.brackets import Brackets
from stilltrue.languages.engine.conditions import add_conditions
from stilltrue.languages.engine.facts import Fact
from stilltrue.languages.engine.grammar import Grammar, words
from stilltrue.languages.engine.outline import QueryOutline
from stilltrue.languages.engine.sites import Captures, capture, type_name
from stilltrue.languages.outline import Binding
from stilltrue.languages.parsing.syntax import ranked

_BRACKETS = Brackets(
    ranked(
        "conditional_expression",
        *("??", "||", "&&", "|", "^", "&", "== !="),
        "< > <= >= is_expression is_pattern_expression as_expression",
        *("<< >> >>>", "+ -", "* / %"),
        "prefix_unary_expression cast_expression await_expression",
        "invocation_expression member_access_expression element_access_expression generic_name",
    ),
    delimited=words(
        "argument variable_declarator assignment_expression arrow_expression_clause "
        "lambda_expression return_statement throw_statement yield_statement if_statement "
        "while_statement"
    ),
)


class CSharpOutline(QueryOutline):
    grammar = Grammar(
        Language(tree_sitter_c_sharp.language()),
        "stilltrue.languages.csharp",
        imports_files=("imports.scm",),
        fact_depth=7,
        numbered=words("enum_member_declaration"),
        blocks=words(
            "compilation_unit file_scoped_namespace_declaration block declaration_list "
            "accessor_list enum_member_declaration_list switch_body switch_section"
        ),
        entries=words("switch_expression_arm"),
        imports=words("using_directive"),
        atoms=words("character_literal"),
        numbers=words("integer_literal real_literal"),
        strings=words(
            "string_literal verbatim_string_literal raw_string_literal "
            "interpolated_string_expression"
        ),
        interpolations=words("interpolation"),
        string_joiner="+",
        brackets=_BRACKETS,
        hides_code=True,
        is_free_form=True,
        has_capital_members=True,
        names=words("identifier implicit_parameter"),
        base_receivers=words("base"),
    )

    def parse(self, path: str) -> tuple[Node, Captures]:
        parser = Parser(self.grammar.language)
        self.source, directives = read_directives(self.source)
        root, hidden = parse_branches(parser, self.source, directives)
        found = capture(self.grammar, root)
        add_conditions(found.sites, self.source)
        self.hidden = [(branch.start, branch.end) for branch in hidden]
        for branch in hidden:  # it may hold another ending of a definition
            code = self.excerpt(branch.start, branch.end)
            for site in found.sites:
                if branch.opening < site.end <= branch.start:
                    site.context.append(code)
        self._directives = [self.excerpt(each.start, each.end) for each in directives]
        self._directives += [self.excerpt(each.start, each.end) for each in hidden]
        return root, found

    def bind(self, facts: list[Fact]) -> None:
        for fact in facts:
            if fact.kind in ("alias", "static") and (full := full_name(fact.text)):
                name = full.rpartition(".")[2]
                self.imports.setdefault(fact.alias or name, []).append(Binding(full, (name,)))
                if fact.kind == "static":
                    self.opened_types.append((name,))

    def read(self, path: str, text: str) -> None:
        super().read(path, text)
        self.whole.pieces += self._directives  # the tree leaves out those at its edges


def full_name(written: str) -> str:
    """Return `Shop.Cart` for `global::Shop.Cart<int>`."""
    return ".".join(type_name(written.removeprefix("global::").replace("@", "")))
