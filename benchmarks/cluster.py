"""What a row takes on Temporal: `python -m benchmarks.cluster [ROWS]`. It needs the `temporal` command.

The development server, one worker and the submitter run on loopback, with a provider that answers at once. Two sizes
are run and their difference is given, which leaves out what it takes to start.
"""

import socket
import subprocess
import sys
import time
from collections import deque
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from arbitre.models.specs import LIGHT_MODEL, MAIN_MODEL
from benchmarks import batch
from tests.provider import Provider

FEW = 100
FILES = {"Temporal's database": "temporal.db*", "store": "outputs/store.sqlite*", "trace": "outputs/trace.jsonl"}


def serve(folder: Path, port: int) -> subprocess.Popen:
    command = f"temporal server start-dev --headless --ip 127.0.0.1 --port {port} --db-filename temporal.db".split()
    server = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    ready = f"temporal operator namespace describe -n default --address 127.0.0.1:{port}".split()
    while subprocess.run(ready, capture_output=True).returncode and server.poll() is None:
        time.sleep(0.2)
    return server


def measure(rows: int) -> dict[str, float]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with TemporaryDirectory() as name, Provider("openai") as provider, ExitStack() as stack:
        folder, shared = Path(name), [f"--temporal=127.0.0.1:{port}", f"--concurrency={batch.CONCURRENCY}"]
        provider.requests, provider.answer = deque(maxlen=0), lambda seen: batch.answer(seen, 0)
        command = [*batch.set_up(folder, rows, "csv"), *shared, f"--model={provider.spec}"]
        stack.callback((server := serve(folder, port)).kill)
        stack.callback((worker := batch.start(folder, ["worker", *shared], provider.environment)).kill)
        submitter = batch.run(folder, command, {})
        figures = {"ms by the clock": 1000 * submitter.seconds, "ms of the submitter's CPU": 1000 * submitter.cpu}
        for role, process in (("worker", worker), ("server", server)):
            process.terminate()
            figures[f"ms of the {role}'s CPU"] = 1000 * batch.wait(process, 0).cpu
        sizes = {what: sum(file.stat().st_size for file in folder.glob(names)) for what, names in FILES.items()}
    return figures | {f"kB of {what}": size / 1000 for what, size in sizes.items()}


def main() -> None:
    rows = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
    few, many = measure(FEW), measure(FEW + rows)
    for what in many:
        print(f"{(many[what] - few[what]) / rows:7.1f} {what}, a row")
    with TemporaryDirectory() as name:
        models = [f"--model={MAIN_MODEL}", f"--writer-model={LIGHT_MODEL}"]
        batch.run(Path(name), [*batch.set_up(Path(name), rows, "csv"), "--dry-run", *models], {})
        print(Path(name, "log").read_text(encoding="utf-8"))


if __name__ == "__main__":
    main()
