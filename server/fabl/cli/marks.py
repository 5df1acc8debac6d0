"""How `fabl check` reports: in the terminal, as a table for a spreadsheet, and for Gradescope."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from fabl.cli.output import console, print_table
from fabl.documents import csv_text
from fabl.experiments.wording import plural
from fabl.homework.check.verdict import Verdict
from fabl.homework.marking import Marked, common_mistakes
from fabl.homework.report import details_text, headline, printable
from fabl.lab.links import encode_link
from fabl.lab.urls import OWN_LAB

_COLUMNS = (
    "file",
    "passed",
    "updates",
    "choices",
    "mistake",
    "line",
    "hint",
    "notes",
    "where",
    "ours",
    "theirs",
    "link",
)
# Excel spills a longer cell into the next row.
_LONGEST_CELL = 32_000
_WIDEST_TEXT, _MOST_LISTED = 100, 10


class Result(Verdict):
    file: str
    link: str | None


class NotChecked(NamedTuple):
    file: str
    why: str


Row = Result | NotChecked


def result_of(file: str, marked: Marked, site: str) -> Result:
    return {"file": file, **marked.verdict, "link": f"{site}#{encode_link(marked.run)}" if marked.run else None}


def rows_of(folder: Path, found: Mapping[Path, str | None], marked: Mapping[Path, Marked], site: str) -> list[Row]:
    names = {path: path.relative_to(folder).as_posix() for path in found}
    return [
        NotChecked(names[path], why) if why else result_of(names[path], marked[path], site)
        for path, why in found.items()
    ]


def nothing_to_mark(folder: Path, found: Mapping[Path, str | None]) -> str:
    others = [_name(path.relative_to(folder).as_posix()) for path in found if path != folder]
    if not others:
        return f"Nothing in {folder} was checked. {found.get(folder) or 'It has no .py file.'}"
    return f"{folder} has no .py file, so nothing was checked. It holds {others[0]}{_more(len(others) - 1)}."


def print_result(result: Result) -> None:
    title = f"{_name(result['file'])}: {headline(result)}"
    console.print(title, style="bold green" if result["passed"] else "bold", soft_wrap=True)
    for part in _paragraphs(result, min(console.width, _WIDEST_TEXT)):
        print(f"\n{part}")


def print_class(rows: Sequence[Row], label: str, csv: Path | None) -> None:
    results, others = _parted(rows)
    if not csv:
        print_table(
            ("File", "Passed", "Mistake"),
            [
                (_name(file), "yes" if result["passed"] else "no", ", ".join(common_mistakes({file: result})))
                for file, result in results.items()
            ],
        )
        console.print()
    passed = sum(result["passed"] for result in results.values())
    console.print(f"{passed:,} of {plural(len(results), 'file')} passed as {label}.", style="bold")
    if mistakes := list(common_mistakes(results).items())[:_MOST_LISTED]:
        console.print()
        table = [(mistake, len(files), _name(files[0])) for mistake, files in mistakes]
        print_table(("Most common mistakes", "Files", "For example"), table)
    if others:
        console.print(f"\nNot checked: {len(others):,}", style="bold")
        listed = others[:_MOST_LISTED] if csv else others
        for other in listed:
            print(f"  {_name(other.file)}: {other.why}")
        if len(listed) < len(others):
            print(f" {_more(len(others) - len(listed))}")
    print(f"\n{csv} has a row for each, with its hint." if csv else "\nAdd --csv marks.csv for each file's hint.")


def class_json(rows: Sequence[Row]) -> dict[str, object]:
    results, others = _parted(rows)
    return {
        "files": list(results.values()),
        "not_checked": [other._asdict() for other in others],
        "mistakes": {mistake: len(files) for mistake, files in common_mistakes(results).items()},
    }


def csv_of(rows: Sequence[Row]) -> bytes:
    table = [[_fitting(cells.get(column)) for column in _COLUMNS] for cells in map(_cells, rows)]
    # Without the byte order mark, Excel garbles Greek letters.
    return csv_text([_COLUMNS, *table]).encode("utf-8-sig")


def gradescope_of(result: Result, points: float) -> bytes:
    score = points if result["passed"] else 0.0
    test = {
        "name": result["label"],
        "score": score,
        "max_score": points,
        "status": "passed" if result["passed"] else "failed",
        "output": "\n\n".join([headline(result), *_paragraphs(result, _WIDEST_TEXT)]),
        "output_format": "text",
        "visibility": "visible",
    }
    return json.dumps({"score": score, "tests": [test]}, indent=1).encode() + b"\n"


def _paragraphs(result: Result, width: int) -> list[str]:
    parts = details_text(result, width)
    if link := result["link"]:
        first = "Start fabl, and open" if link.startswith(OWN_LAB) else "Open"
        parts.append(f"{first} this link to see that step:\n{link}")
    return parts


def _cells(row: Row) -> Mapping[str, object]:
    if isinstance(row, NotChecked):
        return {"file": row.file, "updates": "not checked", "choices": "not checked", "hint": row.why}
    difference: Mapping[str, object] = row["first_difference"] or {}
    return {
        **row,
        "mistake": "+".join(common_mistakes({"": row})),
        "notes": " ".join(row["notes"]),
        "where": difference.get("situation"),
        "ours": difference.get("expected_sum"),
        "theirs": difference.get("got_sum"),
    }


def _fitting(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    return printable(cell) if len(cell) <= _LONGEST_CELL else "Too long for a spreadsheet. Check this file alone."


def _parted(rows: Sequence[Row]) -> tuple[dict[str, Result], list[NotChecked]]:
    results = {row["file"]: row for row in rows if not isinstance(row, NotChecked)}
    return results, [row for row in rows if isinstance(row, NotChecked)]


def _name(file: str) -> str:
    return printable(file).replace("\n", r"\n")


def _more(count: int) -> str:
    return f" and {count:,} more" if count else ""
