"""A specialist as a chat model runs it: a bounded loop over that specialist's tools."""

import functools
import threading
from collections.abc import Callable
from typing import Any

from babel import Locale
from django.db import connections
from langchain.agents import create_agent
from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse
from langchain_core.messages import AIMessage, HumanMessage
from langchain_core.tools import StructuredTool

from agents import claims, reviewer
from agents.ask.evidence import Evidence
from agents.ask.toolbox import Toolbox
from agents.chat import calls, context, health, prompts, providers
from agents.trace import Trace
from knowledge.languages.detection import detect

MODEL_CALLS = 4
TOOL_CALLS = 6
ANSWER_TOKENS = 500
TOOL_LIST_TOKENS = 600

Tool = Callable[[str], Evidence]


class _Bounded(AgentMiddleware):
    """Records each call to the model, and ends a loop that goes on too long."""

    def __init__(self, model: str, trace: Trace) -> None:
        self.model, self.trace, self.model_calls, self.tool_calls = model, trace, 0, 0

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        with self.trace.step("chat model", model_call=True) as step:
            asked = request.override(model_settings=providers.call_options(self.model))
            response = health.watched(self.model, lambda: handler(asked))
            reply = response.result[-1]
            wanted = [call["name"] for call in reply.tool_calls] if isinstance(reply, AIMessage) else []
            self.model_calls += 1
            self.tool_calls += len(wanted)
            if wanted and (self.model_calls >= MODEL_CALLS or self.tool_calls > TOOL_CALLS):
                raise health.ModelError(f"{self.model}: It kept calling tools without answering.")
            if calls.was_cut_short(reply):
                raise health.ModelError(f"{self.model}: The answer ran past its length limit.")
            step["result"] = f"{self.model}: {', '.join(wanted) or 'answer'}"
        return response


def consult(model: str, tools: list[Tool], part: str, question: str, box: Toolbox) -> Evidence | None:
    """The model's answer, or None if its tools do not bear it out. Raises `ModelError` if it gave none."""
    system = prompts.ASK.format(language=Locale(box.language).english_name)
    task = part if part == question else prompts.ASK_PART.format(question=question, part=part)
    room = context.room(system, task, answer_tokens=ANSWER_TOKENS + TOOL_LIST_TOKENS)
    gathered: list[Evidence] = []
    with health.reporting_failure(model):
        chat_model = providers.connect(model, max_tokens=ANSWER_TOKENS)
    agent = create_agent(
        chat_model,
        [_for_the_model(tool, gathered, room) for tool in tools],
        system_prompt=system,
        middleware=[_Bounded(model, box.trace)],
    )
    ended = agent.invoke({"messages": [HumanMessage(task)]}, {"max_concurrency": 1})
    said = calls.spoken(ended["messages"][-1])
    found = [evidence for evidence in gathered if evidence.found]
    with box.trace.step("check against the tools' results") as step:
        objection = _objection(said, found, box.language)
        step["result"] = objection or "supported"
    if objection:
        return None
    return Evidence(
        said,
        sources=[source for evidence in found for source in evidence.sources],
        passages=[passage for evidence in found for passage in evidence.passages],
    )


def _for_the_model(tool: Tool, gathered: list[Evidence], room: int) -> StructuredTool:
    own_thread = threading.current_thread()

    @functools.wraps(tool)
    def use(*args: str, **kwargs: str) -> str:
        try:
            gathered.append(evidence := tool(*args, **kwargs))
        finally:
            # LangGraph runs tools in threads that it throws away, with their connections still open.
            if threading.current_thread() is not own_thread:
                connections.close_all()
        # A half, then a quarter and so on: together the results always fit.
        return context.fenced(
            "result", context.shorten(evidence.in_full or evidence.text, room >> len(gathered))
        )

    return StructuredTool.from_function(use)


def _objection(said: str, found: list[Evidence], language: str) -> str | None:
    if not found:
        return "No tool gave any evidence."
    if not said or detect(said, language) != language:
        return "It is not in the language of the question."
    sources = [reviewer.Source(item.in_full or item.text, item.language or language) for item in found]
    stated = {number for number, _unit in claims.figures(said, language)}
    if left_out := [figure for item in found for figure in item.figures if figure not in stated]:
        return f"It leaves out the figure {left_out[0]}."
    return next(reviewer.unsupported_details(said, language, sources), None)
