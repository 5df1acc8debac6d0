"""What a refusal on a page must be like."""

import re

_QUOTED = r"""(?<!\w)'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_VALIDATORS_WORDS = (
    r"(?i:\b(input|tuple|string|list|value) should\b|validat|pydantic"
    r"|\b(tuple|string|dict\w*|instance|pattern|int|float)\b"
    r"|field required|not permitted|\bbody\b\.|_error|\w\.\d+\.\w)|\b(None|True|False)\b"
)
_FLAG = r"(?<![\w-])--(?!learner\b|allow-host\b)[a-z]|\bfabl [a-z]+\b"


def assert_plain(text):
    """Whole short sentences, with no validator's word and no flag but those for whoever starts the server."""
    ours = re.sub(_QUOTED, "'…'", text)
    assert not re.search(f"{_VALIDATORS_WORDS}|{_FLAG}", ours), text
    assert not re.match("[a-z]", ours), text
    assert ours[-1] in ".?", text
    assert len(ours) < 450, text
    assert "\n" not in text, text
