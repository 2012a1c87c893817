"""Draws the share of planted facts that each carrier kept: python -m benchmarks.fidelity.chart RESULTS.json"""

import json
import sys
from html import escape
from pathlib import Path

SETS = {"held_out": "Held-out stories", "tuning": "Stories that Baton was tuned on"}
LEFT, BAR, ROW = 250, 380, 24
STYLE = """text{font:13px sans-serif;fill:#24292f}.set{font-weight:600}rect{fill:#9aa4af}.own{fill:#0b6bcb}
.page{fill:#fff}@media(prefers-color-scheme:dark){text{fill:#e6edf3}.page{fill:#0d1117}.own{fill:#58a6ff}}"""


def _bar(row, top):
    share = row["kept"] / row["facts"]
    kind = ' class="own"' if row["carrier"].startswith("Baton") else ""
    return (
        f'<text x="{LEFT - 8}" y="{top + 14}" text-anchor="end">{escape(row["carrier"])}</text>'
        f'<rect{kind} x="{LEFT}" y="{top + 2}" width="{share * BAR:.0f}" height="16"/>'
        f'<text x="{LEFT + share * BAR + 6:.0f}" y="{top + 14}">{share:.0%}</text>'
    )


def draw(summary):
    parts, top = [], 8
    for table, title in SETS.items():
        parts.append(
            f'<text class="set" x="10" y="{top + 14}">{title}: planted facts that reached the next model</text>'
        )
        for row in sorted((row for row in summary if row["table"] == table), key=lambda row: -row["kept"]):
            parts.append(_bar(row, top := top + ROW))
        top += ROW + 12
    page = f'<svg xmlns="http://www.w3.org/2000/svg" width="{LEFT + BAR + 50}" height="{top}" role="img">'
    return "\n".join(
        [page, f"<style>{STYLE}</style>", '<rect class="page" width="100%" height="100%"/>', *parts, "</svg>"]
    )


if __name__ == "__main__":
    print(draw(json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))["summary"]))
