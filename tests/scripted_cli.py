"""A host's own CLI, talking to a scripted model, with no network but loopback.

`converse` starts this file as a program in a new network namespace, where it serves the model and
runs the CLI.
"""

import json
import os
import shutil
import socket
import struct
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

PORT = 8080  # free, as the namespace is new
URL = f"http://127.0.0.1:{PORT}"

_CLIS = os.environ.get("STILLTRUE_TEST_CLIS")  # read before the tests clear the environment
_WITHOUT_NETWORK = ["unshare", "--map-root-user", "--net"]
_SET_INTERFACE_FLAGS, _UP = 0x8914, 1


def find_cli(name):
    """Return the CLI from the npm folder that STILLTRUE_TEST_CLIS names, or skip the test."""
    if not _CLIS:
        pytest.skip("STILLTRUE_TEST_CLIS names no folder with the CLIs; see CONTRIBUTING.md")
    if not shutil.which("unshare") or subprocess.run([*_WITHOUT_NETWORK, "true"]).returncode:
        pytest.skip("this system cannot make a network namespace")
    return str(Path(_CLIS, "node_modules", ".bin", name))


def converse(command, folder, environment, replies):
    """Run a CLI whose model gives these replies in turn, and return the requests that it got.

    A reply is a list of events for the model's stream.
    """
    job = {"command": command, "replies": replies}
    done = subprocess.run(
        [*_WITHOUT_NETWORK, sys.executable, __file__],
        input=json.dumps(job),
        cwd=folder,
        env=environment,
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    requests = json.loads(done.stdout)
    assert len(requests) == len(replies)
    return requests


def _run(command, replies):
    import fcntl

    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, _SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", _UP))
    requests = []

    class Model(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if len(requests) == len(replies):
                self.send_error(400, "The script has ended.")
                return
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            events = replies[len(requests)]
            requests.append(request)
            self.wfile.write("".join(f"data: {json.dumps(each)}\n\n" for each in events).encode())

    server = ThreadingHTTPServer(("127.0.0.1", PORT), Model)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, timeout=300, check=True)
    print(json.dumps(requests))


if __name__ == "__main__":
    _run(**json.load(sys.stdin))
