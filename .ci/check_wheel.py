"""Fail unless a wheel holds every file of the package's folders, and nothing else."""

import subprocess
import sys
import zipfile

SHIPPED = [":(glob)*.py", "py.typed", "app", "compiler", "dsl", "libraries", "rulesets", "runtime"]

listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", *SHIPPED]
wanted = {f"rulewright/{name}" for name in subprocess.check_output(listing, text=True).split("\0") if name}
with zipfile.ZipFile(sys.argv[1]) as wheel:
    found = {name for name in wheel.namelist() if ".dist-info/" not in name}
faults = [f"missing from the wheel: {name}" for name in sorted(wanted - found)]
faults += [f"should not be in the wheel: {name}" for name in sorted(found - wanted)]
if faults:
    sys.exit("\n".join([*faults, "See [tool.setuptools] in pyproject.toml."]))
print(f"The wheel holds the package's {len(found)} files.")
