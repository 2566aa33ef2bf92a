"""The agents that look things up, as the graph calls them."""

import logging
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from agents import inventory, researcher, scheduler
from agents.state import Specialist, State
from agents.threads import in_own_thread
from agents.trace import Trace
from config.outages import DATABASE_DOWN

logger = logging.getLogger(__name__)

# Each has `investigate`, `refresh` and `revise`.
MODULES: dict[Specialist, ModuleType] = {
    "researcher": researcher,
    "inventory": inventory,
    "scheduler": scheduler,
}
NAMES = tuple(MODULES)


def cause(error: Exception) -> str:
    return (str(error) or type(error).__name__)[:300]


@dataclass(frozen=True)
class Consultation:
    """A node in which one specialist reports. One that fails says so, and the others go on."""

    name: Specialist

    def __call__(self, state: State) -> dict[str, Any]:
        trace = Trace(self.name)
        try:
            investigate = MODULES[self.name].investigate
            finding = in_own_thread(self.name, investigate, state["mail"], state["reading"], trace)
        except DATABASE_DOWN:
            raise
        except Exception as error:
            logger.exception("The %s failed on message %s", self.name, state["mail"]["id"])
            return {"failures": {self.name: cause(error)}, "steps": trace.steps}
        return {"findings": {self.name: finding}, "steps": trace.steps}
