"""Records what an agent did, for the pages."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.utils import timezone

from agents.state import Step

RESULT_LIMIT = 300


class Trace:
    def __init__(self, agent: str) -> None:
        self.agent = agent
        self.steps: list[Step] = []

    @contextmanager
    def step(self, tool: str, *, model_call: bool = False) -> Iterator[Step]:
        """Time one use of a tool. The caller sets `result` on the step."""
        step = Step(
            agent=self.agent,
            tool=tool,
            result="",
            started=timezone.now().isoformat(),
            milliseconds=0,
            failed=False,
            model_call=model_call,
        )
        self.steps.append(step)
        began = time.perf_counter()
        try:
            yield step
        except Exception as error:
            step["failed"], step["result"] = True, str(error) or type(error).__name__
            raise
        finally:
            step["milliseconds"] = round((time.perf_counter() - began) * 1000)
            step["result"] = step["result"].replace("\0", "")[:RESULT_LIMIT]
