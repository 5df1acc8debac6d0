"""Long work is done in slices, so that it can be shown, stopped or made to wait between them."""

SLICE_SECONDS = 0.01


class SliceSize:
    """Finds how many steps fit in a slice, from the time that the slices take. It never alters a result."""

    def __init__(self, most: int) -> None:
        self._most = most
        self.steps = max(1, most // 32)

    def adapt(self, steps: int, seconds: float, wanted_seconds: float = SLICE_SECONDS, least: int = 1) -> None:
        """Call this after each slice, with the steps and the seconds that it took."""
        if seconds > 2 * wanted_seconds:
            self.steps = max(min(self.steps, least), self.steps // 2)
        elif seconds < wanted_seconds / 2 and steps == self.steps:
            self.steps = min(self._most, 2 * self.steps)
