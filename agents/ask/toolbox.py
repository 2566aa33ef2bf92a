"""The tools, the same for a model and for code. Their docstrings are what a model reads."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from agents.ask import QUESTION_LIMIT, arithmetic, calendar, catalogue, documents, web
from agents.ask.evidence import Evidence
from agents.state import Step
from agents.trace import Trace
from config.errors import MailroomError
from knowledge.text import storable


class LiveTrace(Trace):
    """Reports each step as soon as it ends."""

    def __init__(self, agent: str, on_step: Callable[[Step], None]) -> None:
        super().__init__(agent)
        self._on_step = on_step

    @contextmanager
    def step(self, tool: str, *, model_call: bool = False) -> Iterator[Step]:
        try:
            with super().step(tool, model_call=model_call) as step:
                yield step
        finally:
            self._on_step(step)


class Toolbox:
    def __init__(self, language: str, trace: Trace) -> None:
        self.language, self.trace = language, trace

    def search_documents(self, question: str) -> Evidence:
        """Find the passage of the shop's documents (delivery, returns, warranty…) that answers a question."""
        return self._use("search documents", documents.look_up, question)

    def read_document(self, name: str) -> Evidence:
        """Read one of the shop's documents, given its file name."""
        return self._use("read document", documents.read, name)

    def check_stock(self, product: str) -> Evidence:
        """Say how many units are in stock. Give a SKU, or the words that name the product."""
        return self._use("stock", catalogue.stock, product)

    def get_price(self, product: str) -> Evidence:
        """Give a product's price. Put a quantity first, as in "3 blue mugs", to get the total as well."""
        return self._use("price", catalogue.price, product)

    def get_stock_value(self, product: str) -> Evidence:
        """Say what all the units in stock of a product come to, at its selling price."""
        return self._use("stock value", catalogue.stock_value, product)

    def list_sold_out(self, question: str = "") -> Evidence:
        """List every product that is out of stock."""
        return self._use("sold out", lambda _question, language: catalogue.sold_out(language), question)

    def calculate(self, expression: str) -> Evidence:
        """Work out arithmetic, like (12.5 + 3) * 4 or 200 * 15%. Write decimals with a point."""
        return self._use("calculator", arithmetic.calculate, expression)

    def find_free_times(self, when: str = "") -> Evidence:
        """List the times that are free for a meeting. Copy `when` from the question, like "next Tuesday"."""
        return self._use("find_free_slots", calendar.free_times, when)

    def list_meetings(self, when: str = "") -> Evidence:
        """List the booked meetings. Copy `when` from the question, like "tomorrow"."""
        return self._use("list_meetings", calendar.meetings, when)

    def search_web(self, query: str) -> Evidence:
        """Search the public web, for what is not about this shop."""
        return self._use("web search", web.search, query)

    def _use(self, name: str, tool: Callable[[str, str], Evidence], argument: str) -> Evidence:
        try:
            with self.trace.step(name) as step:
                evidence = tool(storable(argument)[:QUESTION_LIMIT], self.language)
                step["result"] = " ".join(evidence.text.split())
        except MailroomError as error:
            return Evidence(str(error), found=False)
        return evidence
