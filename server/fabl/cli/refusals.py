"""Bad input as the command line tells it: one line, with its own flags."""

import sys
from typing import Any

from pydantic import ValidationError
from typer.core import TyperGroup

from fabl.errors import InputError, explain


class RefusingGroup(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except (InputError, ValidationError) as error:
            sys.exit(f"fabl: {explain(error)}")
