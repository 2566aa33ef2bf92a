"""Gives each part of a question to a specialist, and puts their answers together."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeVar

from agents import chat
from agents.ask import Reply, arithmetic, catalogue, checked, documents, parts, web
from agents.ask.evidence import Evidence, nothing, say
from agents.ask.toolbox import LiveTrace, Toolbox
from agents.chat import health
from agents.state import BUILT_IN, Step
from knowledge.languages.detection import detect
from knowledge.models import Shop

MOST_PARTS = 8

T = TypeVar("T")


@dataclass(frozen=True)
class Task:
    specialist: str
    part: str
    tool: str  # what code calls, when no model chooses
    argument: str


TOOLS = {
    "calculator": ["calculate"],
    "inventory": ["check_stock", "get_price", "get_stock_value", "list_sold_out", "calculate"],
    "scheduler": ["find_free_times", "list_meetings"],
    "researcher": ["search_documents", "read_document", "search_web", "calculate"],
}


def answer(question: str, on_step: Callable[[Step], None] = lambda step: None) -> Reply:
    question = checked(question)
    language, steps = detect(question, Shop.current().language), list[Step]()

    def report(step: Step) -> None:
        steps.append(step)
        on_step(step)

    asked = parts.split(question)
    with LiveTrace("supervisor", report).step("route") as step:
        plan: list[list[Task]] = []
        for part in asked[:MOST_PARTS]:
            plan.append(_route(part, language, plan[-1] if plan else []))
        step["result"] = ", ".join(task.specialist for tasks in plan for task in tasks)

    team = _Team(question, language, report)
    results = [evidence for tasks in plan for evidence in team.work_on(tasks)]
    if not web.available() and parts.has("web", question):
        # Still answered from the shop's data, since "do we sell on the web?" has the same words.
        results.insert(0, nothing(language, "web_off"))
    if len(asked) > MOST_PARTS:
        results.append(nothing(language, "too_many", count=MOST_PARTS))
    return Reply(
        answer="\n\n".join(_distinct(_cited(evidence, language) for evidence in results)),
        passages=_distinct(passage for evidence in results for passage in evidence.passages),
        sources=_distinct(source for evidence in results for source in evidence.sources),
        steps=steps,
        author=team.author,
    )


def _route(part: str, language: str, before: list[Task]) -> list[Task]:
    sums, rest = arithmetic.expressions(part, language)
    tasks = [Task("calculator", part, "calculate", expression) for expression in sums]
    if names := documents.named_in(part):
        return tasks + [Task("researcher", part, "read_document", name) for name in names]
    if web.available() and parts.has("web", part):
        return [*tasks, Task("researcher", part, "search_web", parts.without(part, "web"))]
    if parts.has("free_times", rest):
        return [*tasks, Task("scheduler", part, "find_free_times", part)]
    if parts.has("meetings", rest):
        return [*tasks, Task("scheduler", part, "list_meetings", part)]
    tasks += _about_products(part, rest, language, [] if sums else before)
    return tasks or [Task("researcher", part, "search_documents", part)]


def _about_products(part: str, rest: str, language: str, before: list[Task]) -> list[Task]:
    cues = {"check_stock": "stock", "get_price": "price"}
    tools = [tool for tool, cue in cues.items() if parts.has(cue, rest)]
    if parts.has("terms", rest) or (parts.has("discount", rest) and "get_price" not in tools):
        return []
    if parts.has("sold_out", rest) and not catalogue.subject(rest):
        return [Task("inventory", part, "list_sold_out", "")]
    if parts.has("worth", rest):
        tools = ["get_stock_value"]
    if not catalogue.subject(rest):  # "…and what do they cost?"
        earlier = [task.argument for task in before if task.specialist == "inventory"]
        return [Task("inventory", part, tool, earlier[0]) for tool in tools if earlier]
    if not catalogue.names_products(rest, language):
        return [Task("inventory", part, "check_stock", rest)] if parts.has("stock_for_sure", rest) else []
    if not tools and catalogue.is_only_a_name(rest, language):
        tools = list(cues)
    return [Task("inventory", part, tool, rest) for tool in tools]


class _Team:
    def __init__(self, question: str, language: str, report: Callable[[Step], None]) -> None:
        self.question, self.language, self.report = question, language, report
        self.model, self.author = chat.model_name("ask"), BUILT_IN

    def work_on(self, tasks: list[Task]) -> list[Evidence]:
        """The tasks of one part. A model gets a part that belongs to one specialist."""
        if len({task.specialist for task in tasks}) == 1 and (evidence := self._by_model(tasks[0])):
            return [evidence]
        return [evidence for task in tasks for evidence in self._by_code(task)]

    def _by_model(self, task: Task) -> Evidence | None:
        if not self.model or health.resting(self.model):
            return None
        # Imported here so that the built-in mode never loads LangChain's agents.
        from agents.ask.specialists import consult

        box = self._toolbox(task)
        tools = [
            getattr(box, name) for name in TOOLS[task.specialist] if name != "search_web" or web.available()
        ]
        try:
            evidence = consult(self.model, tools, task.part, self.question, box)
        except health.ModelError:
            self.model = ""
            return None
        self.author = self.model if evidence else self.author
        return evidence

    def _by_code(self, task: Task) -> list[Evidence]:
        box = self._toolbox(task)
        evidence: Evidence = getattr(box, task.tool)(task.argument)
        if task.tool == "search_documents" and not evidence.found and web.available():
            return [evidence, box.search_web(task.argument)]
        return [evidence]

    def _toolbox(self, task: Task) -> Toolbox:
        return Toolbox(self.language, LiveTrace(task.specialist, self.report))


def _cited(evidence: Evidence, language: str) -> str:
    labels = "; ".join(_distinct(source["label"] for source in evidence.sources))
    return f"{evidence.text}\n{say(language, 'source', labels=labels)}" if labels else evidence.text


def _distinct(items: Iterable[T]) -> list[T]:
    listed = list(items)
    return [item for index, item in enumerate(listed) if item not in listed[:index]]
