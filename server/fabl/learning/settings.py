"""The settings that learners share."""

from fabl.settings import Setting

ALPHA = Setting(
    "alpha",
    "Learning rate α",
    "How far each update moves a value towards its target.",
    0.5,
    least=0.001,
    logarithmic=True,
)
GAMMA = Setting("gamma", "Discount γ", "What a reward is worth when it comes one step later.", 0.95)
EPSILON = Setting(
    "epsilon",
    "Exploration ε",
    "The chance of a random move in place of the best one.",
    0.1,
    needs=("exploration", "epsilon-greedy"),
)
MAX_STEPS = Setting(
    "max_steps",
    "Step limit",
    "An episode that takes this many steps is cut off, and is no success.",
    1000,
    kind="integer",
    least=1,
    most=10**9,
    logarithmic=True,
    advanced=True,
)
# A learner that keeps the whole episode needs a lower limit, which bounds its memory.
MAX_KEPT_STEPS = MAX_STEPS.but(MAX_STEPS.default, most=10**7)
INITIAL_VALUE = Setting(
    "initial_value",
    "Starting value",
    "Every Q begins here. With a high value, untried moves look best.",
    0.0,
    least=-100,
    most=100,
    advanced=True,
    restarts=True,
)

EXPLORATION = (
    EPSILON,
    Setting(
        "exploration",
        "Action choice",
        "Softmax picks better actions more often; ε-greedy takes the best or a random one.",
        "epsilon-greedy",
        kind="choice",
        choices=("epsilon-greedy", "softmax"),
        advanced=True,
    ),
    Setting(
        "epsilon_decay",
        "Decay of ε",
        "ε is multiplied by this after each episode.",
        1.0,
        least=0.5,
        advanced=True,
        needs=("exploration", "epsilon-greedy"),
    ),
    Setting(
        "temperature",
        "Temperature",
        "Softmax treats values that differ by much less than this as equal.",
        0.01,
        least=1e-6,
        most=100,
        logarithmic=True,
        advanced=True,
        needs=("exploration", "softmax"),
    ),
    INITIAL_VALUE,
)

BACKTRACK = (
    Setting(
        "backtrack",
        "BackTrack",
        "Flag tied choices, and after the goal jump back to a flag. Only a simulator allows such a free jump.",
        False,
        kind="switch",
    ),
    Setting(
        "backtrack_margin",
        "Margin",
        "Actions within this share of the best value also count as tied.",
        0.0,
        needs=("backtrack", True),
    ),
    Setting(
        "backtrack_limit",
        "Limit on jumps",
        "After this many jumps back, the flags are dropped and the agent restarts.",
        64,
        kind="integer",
        most=1000,
        needs=("backtrack", True),
    ),
    Setting(
        "backtrack_order",
        "Flag to return to",
        "The newest flag is the one set last, usually near the goal.",
        "newest",
        kind="choice",
        choices=("newest", "oldest"),
        needs=("backtrack", True),
    ),
)

COMMON = (*EXPLORATION, *BACKTRACK, MAX_STEPS)
