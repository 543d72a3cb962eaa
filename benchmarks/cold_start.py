"""Each command's time from a cold start, and its peak memory (Linux): `python benchmarks/cold_start.py [ARGS...]`."""

import os
import subprocess
import sys
import time

COMMANDS = ["--help", "report missing.png", "objective --example --show-sections", "report --example"]
COMMANDS += ["objective --example", "cite --example", "objective --example --check Walking."]
for command in [*COMMANDS, *sys.argv[1:]]:
    start = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    _, _, usage = os.wait4(subprocess.Popen([sys.executable, "-m", "biodraft", *command.split()], **quiet).pid, 0)
    print(f"{time.perf_counter() - start:6.2f} s  {usage.ru_maxrss / 1e6:.2f} GB  biodraft {command}")
