"""A tool, and what becomes of a model's call to it."""

import asyncio
import inspect
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass, field
from typing import Any

from stilltrue.toolkit.arguments import Arguments, as_object
from stilltrue.toolkit.results import FAILURES, ToolResult, collected, failure, success

__all__ = ["Arguments", "Tool", "ToolResult", "failure"]


@dataclass(frozen=True, eq=False)
class Tool:
    """A function that a model can call. `define_tool` makes one."""

    name: str
    description: str
    input_schema: dict[str, Any]
    _call: Callable[[dict[str, Any]], Any] = field(repr=False)
    """Validates the arguments and calls the function."""
    _is_async: bool = field(repr=False)

    async def execute(self, args: Arguments = None) -> ToolResult:
        """Run the tool. Bad arguments and exceptions come back as an error result."""
        started = (
            self._start(args) if self._is_async else await asyncio.to_thread(self._start, args)
        )
        return started if isinstance(started, ToolResult) else await _finish(started)

    def execute_sync(self, args: Arguments = None) -> ToolResult:
        """Like `execute`, for code that cannot await. It may be inside a running event loop."""
        started = self._start(args)
        if isinstance(started, ToolResult):
            return started
        try:
            asyncio.get_running_loop()
        except RuntimeError:
            return asyncio.run(_finish(started))
        with ThreadPoolExecutor(1) as thread:  # one thread cannot run two loops
            return thread.submit(copy_context().run, asyncio.run, _finish(started)).result()

    def _start(self, args: Arguments) -> ToolResult | Awaitable[Any]:
        try:
            value = self._call(as_object(args))
            if isinstance(value, AsyncIterator):
                return collected(value)
            return value if inspect.isawaitable(value) else success(value)
        except FAILURES as error:
            return failure(error)


async def _finish(pending: Awaitable[Any]) -> ToolResult:
    try:
        value = await pending
        return success(await collected(value) if isinstance(value, AsyncIterator) else value)
    except FAILURES as error:
        return failure(error)
