"""A game's timer. It is handed the time, in seconds."""


class Stopwatch:
    def __init__(self, elapsed_s: float = 0.0) -> None:
        self._earlier_s = elapsed_s
        self._started_s: float | None = None

    def start(self, now_s: float) -> None:
        if self._started_s is None:
            self._started_s = now_s

    def stop(self, now_s: float) -> None:
        self._earlier_s = self.elapsed_s(now_s)
        self._started_s = None

    def elapsed_s(self, now_s: float) -> float:
        if self._started_s is None:
            return self._earlier_s
        return self._earlier_s + (now_s - self._started_s)
