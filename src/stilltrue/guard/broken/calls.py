"""The calls and overrides that no longer fit a function whose signature has changed."""

from collections.abc import Iterable

from stilltrue.guard.broken.code import ChangedCode
from stilltrue.guard.broken.signatures import ChangedSignature, is_constructor
from stilltrue.languages.fitting import Arguments, Signature, can_override, misfit
from stilltrue.languages.parsing.calls import Calls
from stilltrue.languages.registry import language_of
from stilltrue.languages.usage import Mention
from stilltrue.symbols.uses import Use
from stilltrue.symbols.values import Value, Values, declared


class CallJudge:
    """Says of each use of one changed function why it surely cannot fit, or "" if it may."""

    def __init__(self, code: ChangedCode, changed: ChangedSignature, calls: Calls) -> None:
        self._code, self._after, self._changed, self._calls = code, code.after, changed, calls
        self._evaluator = code.after.evaluator(changed.path)
        self._target = declared(changed.path, changed.name)
        self._owner, _, self._name = changed.name.rpartition(".")
        self._is_constructor = is_constructor(calls.outline, changed.name)

    def fault(self, use: Use, mention: Mention) -> str:
        calls = self._after.calls(use.path)
        if not use.certain or calls is None or use.kind == "import":
            return ""
        if use.kind in ("override", "overridden"):
            fault = self._override_fault(use, mention)
        else:
            fault = self._call_fault(use.path, self._after.narrowed(use.path, mention), calls)
        return fault if fault and not calls.may_fail(mention.offset) else ""

    # Calls

    def _call_fault(self, path: str, mention: Mention, calls: Calls) -> str:
        if (passed := calls.arguments(mention.offset)) is None:
            return ""
        _, name, old, new = self._changed
        receivers = self._after.receivers(path, mention)
        is_through_type = any(each.form == "declared" for each in receivers)
        is_made = self._is_constructor and mention.trails[0].steps[-1:] != (self._name,)
        with_object = not is_made and calls.passes_receiver(mention.offset, is_through_type)
        if _fits(new, passed, with_object):
            is_async = all(each.is_async for each in new) and not any(it.is_async for it in old)
            if is_async and calls.lacks_await(mention.offset):
                others = self._alternatives(path, mention, receivers)
                if others is not None and all(each.is_async for each in others):
                    return f"`{name}` is now asynchronous, and this call does not wait for it"
            return ""
        # A call that fitted no better before was misread, or is wrong for another reason.
        if not _fits(old, passed, with_object):
            is_new = self._code.is_new_line(path, mention.line)
            if not is_new or _fits(new, passed, not with_object):
                return ""
        if self._is_constructor and self._calls.may_copy(passed):
            return ""
        others = self._alternatives(path, mention, receivers)
        if others is None or _fits(others, passed, with_object):
            return ""
        if len(set(new)) > 1:
            return f"no overload of `{name}` takes this call's arguments any more"
        return f"this call of `{name}` {misfit(new[0], _own(new[0], passed, with_object))}"

    def _alternatives(
        self, path: str, mention: Mention, receivers: Values
    ) -> list[Signature] | None:
        """Return all else that a call may mean, or None if that cannot be known."""
        values = self._evaluator.follow_all(path, mention.trails)
        functions = [each for each in values if each.form != "module"]  # beside its default export
        if self._is_constructor:
            types = [each for each in functions if self._is_class(each)]
            if any(self._may_be_made_otherwise(each) for each in types):
                return None
            functions = [each for each in functions if each not in types]
            functions += (it for each in types for it in self._constructors(each))
        if self._calls.has_overloads or self._is_open_to_extension:
            if (overloads := self._overloads(receivers)) is None:
                return None
            functions += overloads
        if any(not each.is_inside for each in receivers if each.form != "module") and self._owner:
            return None
        return _all_of(map(self._after.signatures, functions))

    @property
    def _is_open_to_extension(self) -> bool:
        language = language_of(self._changed.path)
        return bool(language and language.open_types)

    def _is_class(self, value: Value) -> bool:
        return value.is_inside and self._evaluator.kind(value) == "class"

    def _constructors(self, made: Value) -> Values:
        is_own = made.form != "super" and made[1:3] == (self._changed.path, self._owner)
        return (self._target,) if is_own else self._evaluator.step(made, self._name)

    def _may_be_made_otherwise(self, made: Value) -> bool:
        """Return whether something that is not spelled out may take the constructor's place."""
        for each in self._after.lineage(made):
            calls = self._after.calls(each.path) if each.is_inside else None
            is_home = each.key == self._owner
            if calls is None or calls.makes_constructor(each.key, is_inherited=not is_home):
                return True
            if is_home:
                break
        return False

    def _overloads(self, receivers: Values) -> list[Value] | None:
        """Return the inherited methods, extensions and free functions that have the same name."""
        types = [each for each in receivers if each.is_inside]
        types += [declared(self._changed.path, self._owner)] if self._owner else []
        lineage = [it for each in types for it in self._after.lineage(each)]
        if self._is_constructor:
            lineage = [] if self._calls.outline.constructor != self._name else lineage
        is_override = any(it.is_override for it in (*self._changed.old, *self._changed.new))
        if any(not each.is_inside for each in lineage) and is_override:
            return None
        owners = {each.key.rpartition(".")[2] for each in lineage if each.is_inside}
        inherited = owners if self._calls.has_overloads else set()
        found = []
        for each in self._code.namesakes(self._changed.path, self._name):
            owner = each.key.rpartition(".")[0].rpartition(".")[2]
            signatures = self._after.signatures(each) or ()
            is_part = owner == self._owner.rpartition(".")[2] and (
                owner or self._calls.has_overloads
            )
            is_free = not owner and self._calls.has_overloads and not self._is_class(each)
            is_added = self._calls.has_overloads and any(it.is_extension for it in signatures)
            if (is_part or is_free or is_added or owner in inherited) and self._is_function(each):
                found.append(each)
        return found

    def _is_function(self, value: Value) -> bool:
        return self._evaluator.kind(value) == "function"

    # Overrides

    def _override_fault(self, use: Use, mention: Mention) -> str:
        is_special = self._is_constructor or self._name.startswith(("__", "#"))
        owners = self._evaluator.follow_all(use.path, mention.trails)
        if is_special or len(owners) != 1 or not owners[0].is_inside:
            return ""
        other = declared(owners[0].path, f"{owners[0].key}.{self._name}")
        override, base = (other, self._target) if use.kind == "override" else (self._target, other)
        now = self._after.signatures(override), self._after.signatures(base)
        then = self._signatures_before(override), self._signatures_before(base)
        if not (now[0] and now[1] and then[0] and then[1]) or not self._match(then[0], then[1]):
            return ""
        if self._match(now[0], now[1]):
            return ""
        if self._calls.has_overloads:
            owner = declared(override.path, override.key.rpartition(".")[0])
            bases = self._after.lineage(owner)[1:]
            methods = [
                it for each in bases for it in self._evaluator.member_among((each,), self._name)
            ]
            inherited = _all_of(self._after.signatures(each) for each in methods if each.is_inside)
            if inherited is None or self._match(now[0], inherited):
                return ""
        return f"`{override.key}` no longer matches `{base.key}`, which it overrides"

    def _signatures_before(self, method: Value) -> list[Signature] | None:
        if not self._code.is_changed(method.path):
            return self._after.signatures(method)
        return self._code.before.signatures(method._replace(path=self._code.old_path(method.path)))

    def _match(self, overrides: list[Signature], bases: list[Signature]) -> bool:
        matching = self._calls.matching
        found = [any(can_override(each, it, matching) for it in bases) for each in overrides]
        if not self._calls.marks_overrides:
            return any(found)
        if any(each.is_override for each in overrides):
            return all(
                fits for each, fits in zip(overrides, found, strict=True) if each.is_override
            )
        must_write = all(it.is_abstract for it in bases) and not any(
            it.is_abstract for it in overrides
        )
        return any(found) or not must_write


def _own(signature: Signature, passed: Arguments, with_object: bool) -> Arguments:
    """Return the arguments without the object that a method is called for."""
    is_passed = with_object and signature.has_receiver and passed.positional
    return passed._replace(positional=passed.positional - 1) if is_passed else passed


def _fits(signatures: Iterable[Signature], passed: Arguments, with_object: bool) -> bool:
    return any(not misfit(each, _own(each, passed, with_object)) for each in signatures)


def _all_of(signatures: Iterable[list[Signature] | None]) -> list[Signature] | None:
    found: list[Signature] = []
    for each in signatures:
        if each is None:
            return None
        found += each
    return found
