"""What to tell an agent unasked at each moment of a conversation, without repeating it.

It knows no host. A host's hooks only translate their events into calls of `Conversation`.
"""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from stilltrue import deadline
from stilltrue.agent_tools import guidance
from stilltrue.agent_tools.briefing import WHOLE_FILE, brief, brief_lines, headed
from stilltrue.agent_tools.checkouts import Checkouts
from stilltrue.agent_tools.graphs import GraphSource
from stilltrue.agent_tools.ledger import Ledger
from stilltrue.agent_tools.room import Room
from stilltrue.agent_tools.work import Work
from stilltrue.checkout import Checkout
from stilltrue.codebase_memory.finding import uncontradicted
from stilltrue.languages.registry import language_of

if TYPE_CHECKING:
    from stilltrue.agent_tools.guarding import Guarding
    from stilltrue.codebase_memory import CodebaseMemory, Finding

_MOST_FILES_CHECKED, _MOST_FILES_BRIEFED = 50, 3


class _SeenFile(NamedTuple):
    root: Path
    """Of the worktree that holds it."""
    path: str

    def key(self, kind: str) -> str:
        """The same file in another worktree has other verdicts, so it is news again."""
        return f"{kind} {self.root / self.path}"


class Conversation:
    """Each method returns the text to add to the agent's context, or "" for nothing.

    Make one for each event: what it remembers is on disk. A file is absolute, or relative to `cwd`.
    Under a deadline, the text holds what there was time for, and ends by naming what there was not.
    All that it returns fits in one reply, and what there was no room for is told at a later chance.

    Args:
        identity: The host's id for the session.
        subagent: The id of the subagent that acts. It has been told nothing of what its parent
            was, but its changes count as the parent's.
        cwd: The agent's folder, in any worktree. Default: the memory's root.
        tools_follow: Whether the host tells our tools which worktree the agent is in.
        checkouts: For a process that answers many events, to keep other worktrees open.
    """

    def __init__(
        self,
        identity: str,
        memory: "CodebaseMemory",
        graph: "GraphSource | None",
        *,
        can_store: bool = True,
        subagent: str | None = None,
        cwd: str | Path | None = None,
        tools_follow: bool = False,
        checkouts: Checkouts | None = None,
    ) -> None:
        self._project = memory.root
        self._checkouts = checkouts or Checkouts(memory, graph)
        self._cwd = Path(cwd or memory.root)
        self._root = self._checkouts.worktrees.root_for(self._cwd) or memory.root
        self._can_store = can_store
        self._tools_follow = tools_follow
        self._is_subagent = bool(subagent)
        self._told = Ledger(memory.root, f"{identity}/{subagent}" if subagent else identity)
        self._work = Work(memory.root, identity)
        self._unreached_said = len(deadline.unreached())
        self._room = Room()
        self._has_named_cut = False

    def start_over(self) -> None:
        """The agent has lost its context, and with it all that it was told."""
        self._told.clear()

    def opening(
        self, instructions: Sequence[str] = ("AGENTS.md",), memory_file: Path | None = None
    ) -> str:
        """A conversation or a subagent starts.

        Args:
            instructions: Patterns for the files that the host has given the agent, such as
                `.claude/rules/**/*.md`. They apply in `cwd` and each folder above it.
            memory_file: The notes on the project that the host keeps and has loaded itself.
        """
        from stilltrue.agent_tools.instructions import outdated_in_given
        from stilltrue.agent_tools.opening import describe_memory

        if not self._told.claim("opening"):
            return ""
        if not self._is_subagent:
            self._told.drop_old_conversations()
            self._work.begin_turn(self._root)
        parts = [guidance.when_to_use(can_store=self._can_store)]
        with deadline.attempt("read the findings", share=0.5):
            parts += describe_memory(self._memory(self._root))
        cwd = self._cwd.resolve()
        parts.append(outdated_in_given(self._root, cwd, instructions, self._work, memory_file))
        return self._answer(self._placed(self._root, self._show("\n".join(filter(None, parts)))))

    def on_prompt(self, prompt: str) -> str:
        """The user has sent a prompt, which may mention files with `@`."""
        from stilltrue.agent_tools import prompts

        if prompt.strip() == self._told.get("stop note"):  # some hosts send it as a prompt
            return ""
        self._work.begin_turn(self._root)
        if prompts.is_notification(prompt):
            return ""
        with deadline.within(deadline.seconds_left() / 2):
            briefings = self._brief_each(prompts.mentions(prompt))
        news: list[Finding] = []
        with deadline.attempt("match findings to the request (recall_findings does)"):
            news = self._unshown(prompts.matches(self._memory(self._root), prompt))
        text = self._show(headed("These findings may bear on the request.", news))
        return self._answer(briefings, self._placed(self._root, text))

    def after_read(self, file: str, lines: range = WHOLE_FILE) -> str:
        """The agent has read these lines of a file, counted from 1."""
        place = self._locate(file)
        self._work.note_read(place.root / place.path)
        return self._answer(self._brief(place, lines))

    def after_shell(self, command: str | Sequence[str]) -> str:
        """The agent has run a command line, or a program with its arguments, even one that failed.

        Files that it printed are briefed. What it changed is told before the agent stops.
        """
        from stilltrue.agent_tools import shell

        parsed = shell.parse(command)
        if parsed.runs_tests:
            self._work.note_tests_run()
        if parsed.may_write:
            for path in (".", *parsed.paths[:_MOST_FILES_CHECKED]):
                self._work.note_write(self._root_of(path))
        files = [(file, read.lines) for read in parsed.reads for file in read.files(self._cwd)]
        for file, _ in files[:_MOST_FILES_CHECKED]:
            self._work.note_read(file)
        if not files:
            self._work.note_command()
        return self._answer(self._brief_each(files))

    def before_edit(self, file: str) -> None:
        """The agent is about to edit a file. Without this, the first edit is compared with HEAD."""
        from stilltrue.agent_tools.edited_files import note_text

        place = self._locate(file)
        self._work.note_write(place.root)
        note_text(self._told, *place)

    def after_edit(self, file: str) -> str:
        """The agent has edited, made or deleted a file with one of the host's tools."""
        place = self._locate(file)
        self._work.note_write(place.root)
        if language_of(place.path):
            self._work.note_code_edit()
        text = self._guarding(place.root).after_edit(place.path)
        return self._answer(self._placed(place.root, text))

    def before_stop(self, *, was_held_up: bool = False) -> str:
        """The agent is about to end its turn. Any text should make it go on.

        Of two stops in a row, the second never gets any.

        Args:
            was_held_up: Whether the host says that a hook has already made this turn go on.
        """
        if self._work.was_held_up() or was_held_up:
            if not self._work.was_kept():
                self._work.end_turn()
            return ""
        is_unfinished = False
        try:
            parts = list(self._left_open())
            is_unfinished = bool(deadline.unreached())
            with deadline.attempt("see whether anything was stored"):
                parts.append(self._room.take_notice(self._question()))
            text = self._answer(*parts)
            if not text or not self._work.claim_stop():
                return ""
            self._told.put("stop note", text.strip())
            return text
        finally:
            if not self._work.go_on_next_turn(is_unfinished):
                self._work.end_turn()

    def _left_open(self) -> Iterator[str]:
        for root in self._work.written_checkouts():
            text = self._guarding(root).before_stop()
            yield self._placed(root, text)

    def _guarding(self, root: Path) -> "Guarding":
        from stilltrue.agent_tools.guarding import Guarding

        return Guarding(
            self._checkouts.at(root), self._told, self._work, self._room, self._can_store
        )

    def _question(self) -> str:
        if not self._can_store or not self._work.has_investigated():
            return ""
        if self._memory(self._project).survey().has_stored_since(self._work.started_at):
            return ""
        return guidance.WORTH_KEEPING if self._work.claim_question() else ""

    def _brief_each(self, files: Iterable[tuple[str | Path, range]]) -> str:
        briefings: list[str] = []
        for file, lines in list(files)[:_MOST_FILES_CHECKED]:
            if len(briefings) < _MOST_FILES_BRIEFED and os.path.isfile(self._cwd / file):
                briefings += filter(None, [self._brief(self._locate(file), lines)])
        return _joined(briefings)

    def _brief(self, place: _SeenFile, lines: range) -> str:
        if self._told.get(place.key("all shown")) is not None:
            return ""
        findings = self._findings_in(place)
        if not (offered := uncontradicted(findings)):
            return ""
        news = self._unshown(offered)
        if self._told.claim(place.key("briefing")):
            unseen = [each for each in findings if each["contradiction"] or each in news]
            graph = self._checkouts.at(place.root).graph
            text = brief(place.path, unseen, graph, lines, shown_earlier=len(offered) - len(news))
        else:
            text = brief_lines(place.path, news, lines)
        text = self._show(text)
        if deadline.unreached() or self._room.cuts:  # so the next read brings the rest
            self._told.remove(place.key("briefing"))
        elif not self._unshown(news):
            self._told.claim(place.key("all shown"))
        return self._placed(place.root, text)

    def _answer(self, *parts: str) -> str:
        """Join the parts, and add what there was no time or room for, unless that has been said."""
        unreached = deadline.unreached()[self._unreached_said :]
        self._unreached_said += len(unreached)
        notices = [guidance.no_time_to(unreached)]
        if self._room.cuts and not self._has_named_cut:
            self._has_named_cut = True
            notices.insert(0, guidance.NO_ROOM)
        return _joined([*parts, *map(self._room.take_notice, notices)])

    def _unshown(self, findings: "list[Finding]") -> "list[Finding]":
        shown = set(self._told.items("shown"))
        return [each for each in findings if f"{each['id']} {each['status']}" not in shown]

    def _show(self, text: str) -> str:
        """Return as much of `text` as there is room for, and remember the findings in that."""
        text = self._room.take(text)
        for id, status in re.findall(r"^\[(.+?)\] (\w+)", text, re.MULTILINE):
            self._told.add("shown", f"{id} {status}")
        return text

    def _placed(self, root: Path, text: str) -> str:
        """Add how to reach the worktree that a text is about, if the tools would judge another."""
        if not text:
            return ""
        follows = self._root == self._project or self._tools_follow
        tools_root = self._root if follows else self._project
        if root == tools_root:
            return text
        return f"{text}\n{self._room.take_notice(guidance.other_worktree(root))}".rstrip("\n")

    def _locate(self, file: str | Path) -> _SeenFile:
        root = self._root_of(file)
        return _SeenFile(root, Checkout(root).relative(self._cwd / file))

    def _root_of(self, file: str | Path) -> Path:
        return self._checkouts.worktrees.root_for(self._cwd / file) or self._root

    def _memory(self, root: Path) -> "CodebaseMemory":
        return self._checkouts.at(root).memory

    def _findings_in(self, place: _SeenFile) -> "list[Finding]":
        """Judge a file's findings in a share of the time left, or else note them as unreached."""
        if Checkout(place.root).exists(place.path):
            with deadline.attempt(f"check the findings on {place.path}", share=0.75):
                deadline.check()
                with deadline.needing(place.path):
                    return self._memory(place.root).anchored_in(place.path, evidence=False)
        return []


def _joined(parts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, parts))
