"""Fail unless the Rulewright installed for this Python serves the workbench from outside the checkout."""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

STATIC = Path(__file__).parents[3] / "app" / "workbench" / "static"
COMMAND = [sys.executable, "-m", "rulewright", "serve", "elder-dragon", "--port", "0", "--no-browser"]
fetch = build_opener(ProxyHandler({})).open

with (
    tempfile.TemporaryDirectory() as folder,
    subprocess.Popen(COMMAND, cwd=folder, stdout=subprocess.PIPE, text=True) as server,
):
    try:
        address = re.search(r"http://\S+", server.stdout.readline())[0]
        assert fetch(address).read() == (STATIC / "index.html").read_bytes()
        for file in STATIC.iterdir():
            assert fetch(f"{address}static/{file.name}").read() == file.read_bytes(), file.name
        card = fetch(Request(f"{address}api/card", b'{"id": "Armageddon"}', {"Content-Type": "application/json"}))
        assert json.load(card)["reading"]["abilities"]
    finally:
        server.terminate()
print("The installed package serves the workbench.")
