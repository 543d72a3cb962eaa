"""Running code as someone would who has the Hugging Face libraries and not biodraft."""

import json
import os
import subprocess
import sys


def without_biodraft(code, folder, **environment):
    """The JSON that `code` prints last."""
    script = f"import json, sys\nsys.modules['biodraft'] = None\n{code}"
    caches = {name: str(folder / name) for name in ("HF_MODULES_CACHE", "HF_DATASETS_CACHE", "HF_EVALUATE_CACHE")}
    done = subprocess.run(
        [sys.executable, "-c", script],
        cwd=folder,
        env=os.environ | caches | environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr[-3000:]
    return json.loads(done.stdout.splitlines()[-1])
