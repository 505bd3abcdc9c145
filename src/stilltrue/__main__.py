"""The `stilltrue` command."""

import gc
import sys


def main() -> None:
    arguments = sys.argv[1:]
    # A hook runs for every file that an agent reads, and has no time to load the CLI framework.
    if arguments[:1] == ["hook"] and "--help" not in arguments:
        _run_hook(arguments[1:])
    else:
        from stilltrue.cli.app import run

        run()


def _run_hook(arguments: list[str]) -> None:
    """Run a hook, and spare it the search for garbage among modules that live until it exits."""
    gc.set_threshold(100_000)
    from stilltrue.cli.hook import run_hook_command

    run_hook_command(arguments)
    gc.freeze()


if __name__ == "__main__":
    main()
