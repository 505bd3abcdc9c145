; RSpec, and Minitest's specs and Rails' `test "adds" do`.
((call method: (identifier) @_word arguments: (argument_list . (_) @name) block: (_)) @suite
  (#match? @_word "^[fx]?(describe|context|feature)$"))
((call !receiver method: (identifier) @_word arguments: (argument_list . (_) @name)? block: (_)) @case
  (#match? @_word "^([fx]?(it|specify|example|scenario)|test|its)$"))
((call !receiver method: (identifier) @_word) @case
  (#match? @_word "^(it_behaves_like|include_examples)$"))
((call method: (identifier) @_word block: (_)) @skipped
  (#match? @_word "^x(describe|context|feature|it|specify|example|scenario)$"))
((call !receiver method: (identifier) @_word block: (_)) @setup
  (#match? @_word "^(before|after|around|let!?|subject!?|setup|teardown)$"))

; Minitest and test-unit.
(class name: (_) @name) @suite
((method name: (_) @name) @case (#match? @name "^test_"))
((method name: (_) @_name) @setup (#any-of? @_name "setup" "teardown"))
