"""Seeded damage to bytes and to JSON."""

import copy
import json

ODD_VALUES = [
    *(-1, 0, 1, 2, 3, 7, 513, 2**31, 2**63, 10**400, 0.5, -0.5, 1e308, 1e-320, float("nan"), float("inf")),
    *("", " ", "x", "#", "S", "G", "1", "\x00", "\ud800", "é😀", "hand", "<b>", "=1+1", "S" * 3000),
    *(None, True, False, [], {}, [[]], [None], [0], [0, 0], [[0, "#"]], ["SG"], {"": ""}, {"type": "open"}),
]
ODD_BYTES = [b"\x00", b"\xff", b"\n", b"\r", b" ", b",", b"-1", b"0", b"9" * 30, b"nan", b'"', b"[" * 3000, b"\xc2\xb2"]


def damaged_bytes(data, dice):
    data = bytearray(data)
    for _ in range(dice.choice([1, 1, 2, 5])):
        at, other = dice.randrange(len(data) + 1), dice.randrange(len(data) + 1)
        span = slice(at, at + dice.choice([0, 1, 1, 3, 20]))
        data[span] = dice.choice([b"", dice.randbytes(1), dice.choice(ODD_BYTES), data[other : other + 9]])
    return bytes(data[: dice.randrange(len(data) + 1)] if dice.random() < 0.1 else data)


def damaged_json(document, dice):
    """Mostly still JSON, with a part dropped, doubled or replaced."""
    if dice.random() < 0.1:
        return damaged_bytes(json.dumps(document).encode(), dice)
    root = [json.loads(json.dumps(document))]
    for _ in range(dice.choice([1, 1, 2])):
        holder, key = dice.choice(list(_places(root)))
        deed = dice.random()
        if deed < 0.15 and holder is not root:
            del holder[key]
        elif deed < 0.25 and isinstance(holder, list):
            holder.append(copy.deepcopy(holder[key]))
        else:
            holder[key] = copy.deepcopy(dice.choice(ODD_VALUES))
    return json.dumps(root[0]).encode()


def _places(holder):
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from _places(holder[key])
