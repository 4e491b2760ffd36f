"""Writes the tables of performance.md from results/benchmarks.json, as `make docs` does."""

import json
import re
from pathlib import Path

HERE = Path(__file__).parent
HEADER = "| Work | Ours | Beside | Ratio |\n|---|---|---|---|\n"


def page() -> str:
    """The page as it is, with each table and the machine's name brought up to date."""
    stored = json.loads((HERE.parent / "results/benchmarks.json").read_text("utf-8"))
    pieces = {name: table(rows) for name, rows in stored["parts"].items()}
    pieces["machine"] = "The machine has {cores} cores of: {processor}.\n".format(
        **stored["machine"]
    )
    return re.sub(
        r"(<!-- (\w+) -->\n).*?(<!-- end -->)",
        lambda found: f"{found[1]}{pieces[found[2]]}\n{found[3]}",
        (HERE / "performance.md").read_text("utf-8"),
        flags=re.DOTALL,
    )


def table(rows: list[dict]) -> str:
    """The work and our fit are left blank where they are those of the row above."""
    lines, above = [], None
    for row in rows:
        first = f"{row['work']} | {side(row['ours'])}"
        lines.append(
            f"| {'|' if first == above else first} | {side(row['other'])} | {ratio(row)} |\n"
        )
        above = first
    return HEADER + "".join(lines)


def side(found: dict) -> str:
    if "failure" in found:
        return f"{found['name']}: {found['failure']}"
    memory = [f"{found['gigabytes']:.1f} GB"] if "gigabytes" in found else []
    errors = (f"{x} {found[x]:.1%}" for x in ("eigenvalues", "modes", "labels") if x in found)
    return ", ".join([f"{found['name']}: {found['seconds']:g} s", *memory, *errors])


def ratio(row: dict) -> str:
    found, most = row["ratio"], row["most"]
    if not found or not most:
        return f"{found or ''}"
    return f"{found:g} (target {most:g}{'' if found <= most else ', **missed**'})"


if __name__ == "__main__":
    (HERE / "performance.md").write_text(page(), "utf-8")
