"""The clone, and commands as typed with its environment active."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def shell(folder, command):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    options = {"cwd": folder, "env": os.environ | {"PATH": path}, "capture_output": True}
    done = subprocess.run(command, shell=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
