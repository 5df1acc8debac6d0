"""Links and files as earlier releases wrote them. Never change these: people hold copies."""

# S..G walked RRLRR by hand, α 0.5 and γ 0.9, with the third cell inspected.
WALKED_LINK = (
    "run=1.ePka2umno2LeHXQ51Dkx7fBKRDalSY4cXhnSEC0_Qj0N8zBa9kRuFwyusMJWcQ--8MNXvJmOiISFq9ymQmMHphjW4gkK8gkKUqrFWyOY6gAh_"
    "WoECIe8CsEIWhtUQ1uKhoiWonEtZvVghFQ9mEKrB6BYLbhCKC7NKQFZAGnNIdUX4RmVCuc226NWG_BWbS0AC5QMNA"
)
# Four learners on ice, with an edit, a new ε and a pane that forgets, rewound from step 2,500 to step 2,000.
EVENTFUL_LINK = (
    "run=1.ePka2umno2LeVQZlXCAJzsBA0oP0LKsLiVfKM60hwUw7mj8J508j_NkTpULHETyGaMFDuNIdQQEIbfkQmbKwNGFGUFjhqwuGfUjAazdz5NoNa"
    "yMOWKfqIGHkNp0xsFgmoVGHpb1qCjQUCSO3U5EjBikyjGuRjEJt5ZoDDUHCcMOMa_FW26DQ0UElUCrxaCOQ61CJ2GFWq4Pr8eLSnBKQkZD4wl_NAwBRCoqH"
)
# For each pane: its episodes, and the value of moving right from the start.
EVENTFUL_VALUES = [
    (214, 0.6962031779043278),
    (261, 0.5734621356459658),
    (201, 0.6915412601379796),
    (197, 0.99993896484375),
]

WALKED_FILE = """{"format":"fabl-run","version":1,"recipe":{"version":1,"maze":{"grid":["S..G"],"thin":[],"rewards":[],
"rules":{"step_reward":0.0,"goal_reward":1.0,"hole_reward":0.0,"cliff_reward":-100.0,"slip":0.0,"bump":false},
"name":"Café","note":"","settings":{}},"panes":[{"learner":"monte-carlo","settings":{"alpha":0.5,"gamma":0.9,
"epsilon":0.1,"exploration":"epsilon-greedy","epsilon_decay":1.0,"temperature":0.01,"initial_value":0.0,
"first_visit":false,"backtrack":false,"backtrack_margin":0.0,"backtrack_limit":64,"backtrack_order":"newest",
"max_steps":1000},"chosen":["alpha","gamma"]}],"seed":1,"changes":[{"kind":"drive","at":[0],"driver":"hand"},
{"kind":"walk","at":[0],"moves":"RRLRR"}],"episodes":1000},"moment":[5],"furthest":null,"view":{"fill":"wedges",
"arrows":"auto","route":true,"trail":true,"workings":true,"truth":false,"measure":"steps","clock":"steps","speed":250.0,
"cell":null,"why":null,"camera":{"zoom":1.0,"row":0.0,"col":0.0},"consulted":null},"caption":"","controls":"all"}"""

# That file in version 2, with one linear scale and no numbers.
SCALED_LINK = (
    "run=1.ePka2umnI5B3jUjIu4Muhzonph1eicimxOVI5MqOmCxJvxyJrTaiRy41RMuk0ICABQKuvIejwiK2sjJAqq2CgnyCgpRq8eZmU8I5GVpT"
    "Y-bl4uTEHFAKycnMA6YDoEB-Xmo8VBCSh_NKc5OAqR8eykMk94Pze3FpTgnISEhljb84AACEnlRF"
)

# Wind, a portal, noise and arrows, with an edit that ends the wind. Each has the start's value in its four panes.
BOOK_LINKS = {
    (
        "run=1.ePka2umn3ZbLDoIwFEQ_xi02oBD8ABeuTVwRQhogkYRXeIT4997bFltqebhxwUI0WISxd87MinfdX7wLF5LDjb0RsuTXssraFCnjWD"
        "Y5I2YGRqMgABI_GHdqSBHKUeRbwQXWeSE_j_TH06DyfmVr_2N_vpn4Wa61yckEhG3e75Jj3QB_OeCnYz7KhAszCN8EB3CcfEcjgswxT8kxGs"
        "d90ee0E2zpaNNFtHwNzxSnT0yjyflLBh1vphlVaQgbNFUwjwXNVU22LsoYvZoGviMrEtzp88tvPrP09cOaOFE4ZMtY36uJlKyMsFKkMkHmeF"
        "eyJiX60gz39D-Km3TnqWCmu7HE-ND2lJfSaeZ5JOmDcA21frMYIo4H95ke9h4pLETaPsdRFw1wOWPehugSXA"
    ): [-0.7247141736317884, 0.7269770443519741, -0.8261040833044916, 0.8848680947001802],
    (
        "run=1.ePka2umn5ZZBCoMwEEUP060NWiv2AF10XehKRNRmERAVo_T6_ZMUtRKjbrqoghrCxIyj8_5f6N3zlt7FQna4qRtjtn4tKyE5UcZzXO"
        "YTZl6KRlEEEj8Ud2qoSKpRFDrRBXFBrOeJ_jSNt7xfVexv2l9_TBoPsS47mYCwrve17h3ropNrm9-gYllVYj0lSh3R4esK_kw-nNc57wkZrS"
        "g4zMTKeiJax_hqzBMp6Lf291WzhosSFMj5LGtxoCYq76Sf9SbFzFLJUc4eihsygMmpmmNO7i-fS8JbTMC-oVkhjEYohGMcnSNfNM-0gWAE6H"
        "jikaxC5AXY5_vy77KkhEh2RUuP1C7SrlNvb7gjPw"
    ): [0.674207720737606, 1.5341244242461378, -1.7040797678435164, -0.13950928062950094],
}

LESSON_LINK = (
    "lesson=1.ePka2umnTZTBCsIwEETv8xXLfoDQ3sWjXooQvIUgHgoGpAUbqFL6785uivSQQ3bDJGHnTSVXjlLRJUcTj2LDlPUGJZdXbye6zEyCe5070"
    "npWbMOaWImLGBrW29ta3L6s0r-yJsToH00Jpf_4zZdxJkHD96TgRDNz2NT0ajkpenvSzZrwGBjub3banYTnmWmEEIRL_6JLc_Awu_tLyio12vADhQtLXg"
)

LESSON_FILE = """format = "fabl-lesson"
version = 1
title = "Every key"
summary = "It uses all that version 1 has."
topic = "Tests"
maze = '''
S..G
'''
learners = [{ name = "q-learning", gamma = 0.9 }, { name = "fabl" }]
seed = 3

[[steps]]
text = "The goal is {shortest} away. What will α = 1 give?"
choices = ["0.5", "1"]
answer = 2

[[steps]]
tune = { pane = 1, alpha = 1 }
moves = "RRL RR"
seconds = 2
watch = "From step {1.steps}."
view = { fill = "wedges", truth = true }
inspect = [1, 3]
why = { pane = 1, move = "right" }
text = "{1.cells_learnt} against {2.cells_learnt}; the set {a, b} is text; route {1.route}."

[[steps]]
until = "40 episodes"
diagnose = 2
text = "{1.episodes} episodes"

[[steps]]
maze = "corridor"
learners = [{ name = "q-learning" }]
seed = 5
until = "1,200 steps"
text = "{1.steps} steps"
"""
