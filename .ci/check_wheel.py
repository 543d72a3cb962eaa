"""Fail unless a wheel holds exactly the tracked files of the packages. An editable install hides a missing one."""

import subprocess
import sys
from configparser import ConfigParser
from zipfile import ZipFile

settings = ConfigParser()
settings.read("setup.cfg")
expected: set[str] = set()
for line in settings["options"]["package_dir"].strip().splitlines():
    package, folder = line.split(" = ")
    tracked = subprocess.check_output(["git", "ls-files"], cwd=folder, text=True).splitlines()
    expected |= {f"{package.replace('.', '/')}/{name}" for name in tracked}

with ZipFile(sys.argv[1]) as wheel:
    shipped = {name for name in wheel.namelist() if ".dist-info/" not in name}
faults = [f"missing from the wheel: {name}" for name in expected - shipped]
faults += [f"in the wheel, but not tracked: {name}" for name in shipped - expected]
sys.exit("\n".join(sorted(faults)) or 0)
