"""`stilltrue hook`, parsed without the CLI framework."""

import sys
from pathlib import Path

from stilltrue.integrations.claude_hooks import run_hook


def run_hook_command(arguments: list[str]) -> None:
    """Always exits 0: Claude Code takes the 2 of a usage error as an order to block the agent."""
    if not arguments:
        run_hook(tools_follow=tools_follow)
        return

    import getopt

    try:
        options, _ = getopt.gnu_getopt(arguments, "", ["root=", "database=", "codebase="])
    except getopt.GetoptError as error:
        print(f"error: {error}", file=sys.stderr)
    else:
        run_hook(
            **{name.removeprefix("--"): value for name, value in options}, tools_follow=tools_follow
        )


def tools_follow(root: Path) -> bool:
    """Whether the project's settings make the tools follow an agent into a worktree."""
    from stilltrue.clients import claude_settings
    from stilltrue.clients.config_file import ConfigFile
    from stilltrue.errors import StilltrueError

    try:
        settings = ConfigFile(root, claude_settings.FILE)
        return not claude_settings.lacks_the_hook_on_our_tools(settings)
    except StilltrueError:  # when in doubt, the agent is told how to name its worktree
        return False
