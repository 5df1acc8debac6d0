"""Loads and checks the code in a page's editor. Only a browser's own engine agrees to."""

from typing import TypedDict

from fastapi import APIRouter, Response
from pydantic_core import to_json

from fabl.errors import Model
from fabl.homework.carried import code_of
from fabl.homework.check.checker import check_code
from fabl.homework.check.verdict import Verdict
from fabl.lab.saved import SavedRun
from fabl.race.recipe import RuleCode
from fabl.web.routes.share import Files

router = APIRouter()


class WrittenRule(Model):
    code: RuleCode


class RuleToCheck(WrittenRule):
    name: str


class LoadedRule(TypedDict):
    problem: str | None
    line: int | None
    notes: list[str]
    printed: str


class CheckedRule(TypedDict):
    verdict: Verdict
    run: SavedRun | None
    """The two rules side by side, at the first wrong update."""


@router.post("/api/rule/load")
def load_rule(rule: WrittenRule, files: Files) -> Response:
    version = files.carried.version_of(rule.code)
    if fault := version.fault:
        return _json(LoadedRule(problem=fault.text_without_file, line=fault.line, notes=[], printed=fault.printed))
    summary = version.summary
    assert summary
    return _json(LoadedRule(problem=None, line=None, notes=list(summary.notes), printed=summary.printed))


@router.post("/api/rule/check")
def check_rule(rule: RuleToCheck, files: Files) -> Response:
    check = check_code(code_of(rule.code), rule.name, files.carried.runner_for(rule.code))
    return _json(CheckedRule(verdict=check.verdict, run=check.run_with(rule.code)))


def _json(reply: LoadedRule | CheckedRule) -> Response:
    return Response(to_json(reply), media_type="application/json")
