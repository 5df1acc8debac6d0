"""Exact answers about a maze, worked out from its strings with dense algebra. It shares no code with the lab's."""

from functools import cache

import numpy as np

HEADINGS = ((-1, 0), (0, 1), (1, 0), (0, -1))


class Exact:
    def __init__(self, maze):
        self.maze, self.cells = maze, "".join(maze.grid)
        self.start, size, rules = self.cells.index("S"), len(self.cells), maze.rules
        self.legal = np.zeros((size, 4), bool)
        self.onward, self.reward, self.wins, self.ends = np.zeros((size, 4, size)), *np.zeros((3, size, 4))
        self.portals = {cell: portal for cell, portal in maze.portals if self.cells[portal[0]] != "#"}
        pay = {"G": rules.goal_reward, "H": rules.hole_reward, "C": rules.cliff_reward}
        for cell in (cell for cell in range(size) if self.cells[cell] in ".S"):
            open_ways = [self.beside(cell, move) is not None for move in range(4)]
            self.legal[cell] = True if rules.bump or not any(open_ways) else open_ways
            for move in range(4):
                for turn, chance in ((0, 1 - rules.slip), (1, rules.slip / 2), (3, rules.slip / 2)):
                    way = (move + turn) % 4
                    to = self.entered(cell, way)
                    symbol = "." if to is None else self.cells[to]
                    bumps = to is None and not open_ways[way] and rules.bump_reward is not None
                    usual = rules.bump_reward if bumps else pay.get(symbol, rules.step_reward)
                    extra = self.portals.get(cell, (None, 0))[1]
                    self.reward[cell, move] += chance * (dict(maze.rewards).get(to, usual) + extra)
                    if symbol in "GH" and not rules.endless:
                        self.ends[cell, move] += chance
                        self.wins[cell, move] += chance * (symbol == "G")
                    else:
                        self.onward[cell, move, self.start if symbol in "GHC" else cell if to is None else to] += chance
        self.best_q = cache(self._best_q)

    def entered(self, cell, move):
        """None if the agent stays where it is."""
        if cell in self.portals:
            return self.portals[cell][0]
        pushes, at = ["URDL".index(letter) for letter in dict(self.maze.wind).get(cell, "")], cell
        for way in pushes[1:] if (move + 2) % 4 in pushes else [move, *pushes]:
            at = at if self.beside(at, way) is None else self.beside(at, way)
        return None if at == cell else at

    def beside(self, cell, move):
        (row, col), (down, across) = divmod(cell, self.maze.cols), HEADINGS[move]
        r, c = row + down, col + across
        if not (0 <= r < self.maze.rows and 0 <= c < self.maze.cols) or self.maze.grid[r][c] == "#":
            return None
        thin = self.maze.thin[min(r, row)][min(c, col)] if self.maze.thin else "0"
        return None if thin in ("13" if across else "23") else r * self.maze.cols + c

    def greedy(self, q):
        """[cell, move]: the chance of taking it."""
        q = np.where(self.legal, q, -np.inf)
        best = self.legal & (q == q.max(axis=1, keepdims=True))
        return best / np.maximum(best.sum(axis=1, keepdims=True), 1)

    def score(self, q, gamma):
        """The greedy policy's chance of a goal, and its return."""
        return self.score_of(self.greedy(q), gamma)

    def softmax(self, h):
        """[cell, move]: the chance of taking it. The docs say that a very rare move is not counted."""
        h = np.where(self.legal, h, -1e300)
        weights = np.exp(h - h.max(axis=1, keepdims=True))
        weights *= self.legal & (weights >= 1e-9 * weights.sum(axis=1, keepdims=True))
        return weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-300)

    def score_of(self, policy, gamma):
        moves = np.einsum("sa,sat->st", policy, self.onward)
        reward, wins, ends = ((policy * part).sum(axis=1) for part in (self.reward, self.wins, self.ends))
        reach = np.eye(len(moves)) + moves > 0
        for _ in range(len(moves).bit_length()):
            reach = reach.astype(float) @ reach > 0
        # Cells that an episode, once there, comes back to for ever.
        endless = ~(reach & (ends > 0)).any(axis=1) & (reach <= reach.T).all(axis=1)

        def total(each_step, discount, left_out):
            kept = moves * discount * ~left_out[:, None]
            return np.linalg.solve(np.eye(len(moves)) - kept, each_step * ~left_out)[self.start]

        success = total(wins, 1, endless) if (reach[self.start] & (wins > 0)).any() else 0.0
        if gamma == 1 and (reward[endless & reach[self.start]] < 0).any():
            return success, -np.inf
        return success, total(reward, gamma, endless & (gamma == 1))

    def given(self, policy, gamma):
        """[cell, move]: the chances of the random, the optimal or the painted policy."""
        if policy == "optimal":
            q = self.best_q(gamma)
            return self.greedy(np.isclose(q, q.max(axis=1, keepdims=True), rtol=1e-9, atol=0))
        arrows = dict(self.maze.policy) if policy == "painted" else {}
        return self.greedy([[move in arrows.get(cell, "") for move in "URDL"] for cell in range(len(self.cells))])

    def values(self, policy, gamma):
        """Of each cell, under a given policy that ends its episodes or has a discount."""
        chances = self.given(policy, gamma)
        moves = np.einsum("sa,sat->st", chances, self.onward)
        return np.linalg.solve(np.eye(len(moves)) - gamma * moves, (chances * self.reward).sum(axis=1))

    def _best_q(self, gamma):
        """By plain value iteration."""
        q, flat = np.where(self.legal, 0.0, -np.inf), self.onward.reshape(-1, len(self.legal))
        for _ in range(100_000):
            values = np.where(self.legal.any(axis=1), q.max(axis=1), 0)
            q, before = np.where(self.legal, self.reward + gamma * (flat @ values).reshape(-1, 4), -np.inf), q
            if np.allclose(q, before, rtol=1e-14, atol=0):
                return q
        raise AssertionError("The values never settled.")

    def best(self, gamma):
        return self.best_q(gamma)[self.start].max()

    def shortest(self):
        front, seen, steps = set() if self.maze.rules.endless else {self.start}, set(), 0
        while front and not any(self.cells[cell] == "G" for cell in front):
            seen |= front
            ground = (cell for cell in front if self.cells[cell] in ".S")
            entered = {self.entered(cell, move) for cell in ground for move in np.flatnonzero(self.legal[cell])}
            front, steps = entered - seen - {None}, steps + 1
        return steps if front else None

    def route(self, q, initial=0):
        """The greedy route's length, or why there is none."""
        cell, seen, tied = self.start, set(), False
        while self.cells[cell] in ".S" and cell not in seen:
            values = np.where(self.legal[cell], q[cell], -np.inf)
            if (values[self.legal[cell]] == initial).all():
                return "unlearnt"
            seen.add(cell)
            tied |= (values == values.max()).sum() > 1
            to = self.entered(cell, values.argmax())
            cell = cell if to is None else self.start if self.cells[to] == "C" else to
        return len(seen) if self.cells[cell] == "G" else "ties" if tied else "loops" if cell in seen else "falls"
