"""The methods, settings and limits as plain data for the page."""

from fabl.lab.othello import limits
from fabl.lab.othello.race import LOOKS, PAIRS
from fabl.othello.files import MOST_BYTES, SUFFIX
from fabl.othello.settings import SETTINGS, Setting, catalogue


def describe_othello() -> dict[str, object]:
    return {
        **catalogue(),
        "settings": [_form_row(name, setting) for name, setting in SETTINGS.items()],
        "pairs": PAIRS,
        "looks": LOOKS,
        "suffix": SUFFIX,
        "most_bytes": MOST_BYTES,
        "race_seeds": limits.RACE_SEEDS,
        "training_mib": limits.TRAINING_MIB,
    }


def _form_row(name: str, setting: Setting) -> dict[str, object]:
    """As static/js/shared/ui/settings-form.js reads it."""
    kinds = {"recheck": "switch", "order": "choice", "limit": "integer"}
    return {
        "name": name,
        "label": setting.label,
        "help": setting.help,
        "kind": kinds.get(name, "number"),
        "least": setting.least,
        "most": limits.RETURNS if name == "limit" else setting.most,
        "choices": setting.choices,
        "advanced": name in ("alpha", "gamma", "trace"),
        "needs": setting.needs and [setting.needs, True],
    }
