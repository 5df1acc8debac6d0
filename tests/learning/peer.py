"""The learners again, in plain Python. This shares no code with the engine, and reads the grid itself."""

from collections import defaultdict

MASK = 2**64 - 1
HEADINGS = ((-1, 0), (0, 1), (1, 0), (0, -1))


def splitmix(seed):
    while True:
        seed = (seed + 0x9E3779B97F4A7C15) & MASK
        bits = ((seed ^ seed >> 30) * 0xBF58476D1CE4E5B9) & MASK
        bits = ((bits ^ bits >> 27) * 0x94D049BB133111EB) & MASK
        yield bits ^ bits >> 31


class Peer:
    def __init__(self, grid, name, seed, settings, step_reward=0.0):
        self.cells = {(r, c): symbol for r, row in enumerate(grid) for c, symbol in enumerate(row) if symbol != "#"}
        self.start = next(cell for cell, symbol in self.cells.items() if symbol == "S")
        self.name, self.settings, self.step_reward = name, settings, step_reward
        self.alpha, self.gamma = settings["alpha"], settings.get("gamma")
        self.draws = splitmix(next(splitmix(seed)) >> 1)
        self.q = defaultdict(float)

    def moves(self, cell):
        around = ((cell[0] + down, cell[1] + across) for down, across in HEADINGS)
        return {action: other for action, other in enumerate(around) if other in self.cells}

    def best(self, cell):
        return max(self.q[cell, action] for action in self.moves(cell))

    def choose(self, cell, bits):
        options = list(self.moves(cell))
        if bits % 2**32 >= int(self.settings["epsilon"] * 2**32):
            options = [action for action in options if self.q[cell, action] == self.best(cell)]
        return options[(bits >> 32) * len(options) >> 32]

    def add(self, move, amount):
        new = self.q[move] + amount
        self.q[move] = new if abs(new) >= 1e-300 else 0.0

    def nudge(self, move, target):
        self.add(move, self.alpha * (target - self.q[move]))

    def run(self, episodes):
        """The length of each episode."""
        self.bits = next(self.draws)
        return [self.episode() for _ in range(episodes)]

    def episode(self):
        cell, history, traces = self.start, [], defaultdict(float)
        action = self.choose(cell, self.bits)
        while self.cells[cell] not in "GH" and len(history) < self.settings["max_steps"]:
            after, self.bits = self.moves(cell)[action], next(self.draws)
            reward = {"G": 1.0, "H": 0.0}.get(self.cells[after], self.step_reward)
            history.append((cell, action, reward))
            ended = self.cells[after] in "GH"
            on_policy = self.name.startswith("sarsa")
            next_action = self.choose(after, self.bits) if on_policy and not ended else None
            if on_policy or self.name.startswith("q-"):
                future = 0.0 if ended else self.q[after, next_action] if on_policy else self.best(after)
                if not on_policy and self.q[cell, action] < self.best(cell):
                    traces.clear()
                self.learn_from_step((cell, action), reward + self.gamma * future, traces)
            cell, action = after, next_action if on_policy or ended else self.choose(after, self.bits)
        if self.name == "monte-carlo":
            self.learn_from_returns(history)
        elif self.name.startswith("fabl") and self.cells[cell] == "G":
            self.learn_from_final_actions(history)
        return len(history)

    def learn_from_step(self, move, target, traces):
        error = target - self.q[move]
        traces[move] = traces[move] + 1 if self.settings.get("traces") == "accumulating" else 1.0
        for traced in list(traces):
            self.add(traced, self.alpha * error * traces[traced])
            traces[traced] *= self.gamma * self.settings.get("lambda", 0)
            if traces[traced] < 1e-100:
                del traces[traced]

    def learn_from_returns(self, history):
        later, moves = 0.0, [step[:2] for step in history]
        first = {move: index for index, move in reversed(list(enumerate(moves)))}
        for index in reversed(range(len(history))):
            later = history[index][2] + self.gamma * later
            if not self.settings["first_visit"] or first[moves[index]] == index:
                self.nudge(moves[index], later)

    def learn_from_final_actions(self, history):
        final = {cell: action for cell, action, _ in history}
        for cell in final:
            target = 1 / len(history) if self.name == "fabl-steps" else 1.0
            onward = cell
            while self.name == "fabl-distance" and (onward := self.moves(onward)[final[onward]]) in final:
                target *= self.gamma
            for action in self.moves(cell):
                self.nudge((cell, action), target if action == final[cell] else 0.0)
