"""Writing into a run's folder, with nothing lost.

A file that no run wrote is never touched. One that a run wrote is replaced only if it is as that
run left it, by the hash in `written.json`. Otherwise it moves to `superseded`.
"""

import json
import os
import shutil
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from hashlib import sha256
from itertools import count
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from manifolds._common import write_file
from manifolds.study._plan import UsageError
from manifolds.study._store.reading import HIDDEN, is_a_runs, on_disk

PAGES = ("manifest.json", "claims.csv", "report.html", "claims.html")
README, MARKER = "README.md", "<!-- Written by manifold-lab, which replaces it at each run. -->"
_HASHES = TypeAdapter(dict[str, str])


class Writer:
    """It tells the user through `say` what it sets aside. The caller holds the folder's lock."""

    def __init__(self, run: Path, say: Callable[[str], object]) -> None:
        self.run, self._say, self._list = run, say, run / HIDDEN / "written.json"
        try:
            self._hashes = _HASHES.validate_json(self._list.read_bytes())
        except (OSError, ValidationError):  # then no file is known to be unchanged
            self._hashes = {}
        self._ours = {run / name for name in self._hashes}
        self._ours |= {file for each in on_disk(run) for file in each.files}
        if is_a_runs(run / "manifest.json"):
            self._ours |= {run / name for name in PAGES}

    @property
    def may_write_readme(self) -> bool:
        """A README of the user's own is left alone."""
        readme = self.run / README
        if not os.path.lexists(readme):
            return True
        return readme.is_file() and readme.read_bytes().startswith(MARKER.encode())

    def check(self, files: Iterable[Path]) -> None:
        """Refuse if one of these, or its folder, is someone else's."""
        files, folders = list(files), {file.parent for file in self._ours}
        taken = [x for x in files if os.path.lexists(x) and (x not in self._ours or x.is_dir())]
        for folder in sorted({file.parent for file in files} - folders - {self.run}):
            if os.path.lexists(folder) and (not folder.is_dir() or any(folder.glob("[!.]*"))):
                taken.append(folder)
        if taken:
            raise UsageError(
                f"{taken[0]} is in the way, and manifold-lab did not write it; move it, or choose "
                "another folder"
            )

    def write(
        self, files: Mapping[Path, bytes], old: Collection[Path] = (), keep_old: bool = False
    ) -> None:
        """Put `files` in the place of the `old` ones, which are all in one folder.

        They are written in full before any takes its place, so a full disk changes nothing.
        """
        if not (files or old):
            return
        self.check(file for file in files if file != self.run / README)
        shutil.rmtree(staging := self.run / HIDDEN / "staged", ignore_errors=True)
        staging.mkdir()
        for file, content in files.items():
            (staging / file.name).write_bytes(content)
        present = {file: file.read_bytes() for file in (*old, *files) if file.is_file()}
        outdated = [file for file in present if present[file] != files.get(file)]
        edited = [x for x in outdated if self._hashes.get(self._name(x)) != _hash(present[x])]
        # A file is listed before it is there, or a kill could leave one that seems to be a user's.
        self._hashes |= {self._name(file): _hash(content) for file, content in files.items()}
        self._save()
        if keep_old and present:
            self._set_aside(list(present), "an earlier run's files")
        elif edited:
            self._set_aside(edited, f"{', '.join(x.name for x in edited)}, which may hold edits")
        for file in files:
            file.parent.mkdir(exist_ok=True)
            shutil.move(staging / file.name, file)
        for file in set(old) - set(files):
            file.unlink(missing_ok=True)
            self._hashes.pop(self._name(file), None)
        self._save()
        self._ours = self._ours - set(old) | set(files)

    def _set_aside(self, files: list[Path], what: str) -> None:
        folder = files[0].parent
        stem = "report" if folder == self.run else folder.name
        places = (self.run / "superseded" / f"{stem}-{number}" for number in count(1))
        (place := next(each for each in places if not each.exists())).mkdir(parents=True)
        for file in files:
            shutil.move(file, place / file.name)
        with suppress(OSError):  # unless something is left in it
            folder.rmdir()
        self._say(f"{folder} held {what}; moved to {place}")

    def _name(self, file: Path) -> str:
        return file.relative_to(self.run).as_posix()

    def _save(self) -> None:
        write_file(self._list, json.dumps(self._hashes, indent=0, sort_keys=True) + "\n")


def _hash(content: bytes) -> str:
    """Git may change the endings of lines."""
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]
