"""The figures of docs/performance.md, in over an hour: `python -m benchmarks`. Each module also runs alone."""

import subprocess
import sys

# A process each, so that none inherits another's imports, caches or peak memory.
for name in ("loop", "checks", "catalogue", "questions", "page", "audit", "batch", "cluster", "weeks"):
    print(f"\n## {name}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
