"""Writes the tables of performance.md from results/benchmarks.json, as `make docs` does."""

import json
import re
from pathlib import Path

HERE = Path(__file__).parent
HEADER = (
    "| Work | Ours | Its error | Beside | Its error | Time ratio | Target |\n" + "|---" * 7 + "|\n"
)


def page() -> str:
    """The page as it is, with each table and the machine's name brought up to date."""
    stored = json.loads((HERE.parent / "results/benchmarks.json").read_text("utf-8"))
    pieces = {name: HEADER + "".join(map(line, rows)) for name, rows in stored["parts"].items()}
    pieces["machine"] = "The machine has {cores} cores of: {processor}.\n".format(
        **stored["machine"]
    )
    return re.sub(
        r"(<!-- (\w+) -->\n).*?(<!-- end -->)",
        lambda found: f"{found[1]}{pieces[found[2]]}\n{found[3]}",
        (HERE / "performance.md").read_text("utf-8"),
        flags=re.DOTALL,
    )


def line(row: dict) -> str:
    ratio, most = row["ratio"], row["most"]
    target = f"≤ {most:g}" + ("" if ratio and ratio <= most else ", **missed**") if most else ""
    cells = (
        row["work"],
        *side(row["ours"]),
        *side(row["other"]),
        f"{ratio:g}" if ratio else "",
        target,
    )
    return f"| {' | '.join(cells)} |\n"


def side(found: dict) -> tuple[str, str]:
    if "failure" in found:
        return f"{found['name']}: {found['failure']}", ""
    memory = f", {found['gigabytes']:.1f} GB" if "gigabytes" in found else ""
    errors = (f"{x} {found[x]:.1%}" for x in ("eigenvalues", "modes", "labels") if x in found)
    return f"{found['name']}: {found['seconds']:g} s{memory}", ", ".join(errors)


if __name__ == "__main__":
    (HERE / "performance.md").write_text(page(), "utf-8")
