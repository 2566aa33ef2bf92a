"""A chat model's second reading of a mail.

The model must quote the mail for all that it says, and only what can be found there is used. It can
add to an unsure built-in reading. It cannot take anything away, so it can never file a mail.
"""

from typing import Literal

from django.utils.translation import gettext_noop
from pydantic import BaseModel, Field

from agents.categories import RESPOND
from agents.chat import calls, context, health, model_name, prompts
from agents.notices import notice
from agents.state import Category, Mail, Reading, Sentence, Wanted
from agents.trace import Trace
from knowledge import languages
from knowledge.text import fold

ANSWER_TOKENS = 600
SHORTEST_QUOTE = 8


class Request(BaseModel):
    quote: str
    category: Literal["product", "policy", "meeting", "order", "complaint"]


class Product(BaseModel):
    phrase: str
    quantity: int | None


class Opinion(BaseModel):
    sender: Literal["customer", "business", "thanks", "bulk", "other"]
    requests: list[Request] = Field(max_length=8)
    products: list[Product] = Field(max_length=20)
    when: str
    urgency: str


def improve(mail: Mail, reading: Reading, trace: Trace) -> Reading:
    name = model_name("classifier")
    nothing_to_add = reading["confident"] and reading["action"] != "respond"
    if not name or mail["machine"] or nothing_to_add or health.resting(name):
        return reading
    thread = context.conversation(mail, context.room(prompts.READ, answer_tokens=ANSWER_TOKENS))
    try:
        with trace.step("chat model", model_call=True) as step:
            opinion = calls.structured(name, prompts.READ, thread, Opinion, max_tokens=ANSWER_TOKENS)
            asked = ", ".join(dict.fromkeys(request.category for request in opinion.requests))
            step["result"] = f"{name}: {asked or opinion.sender}"
    except health.ModelError:
        return reading
    return _merged(reading, opinion, mail, name) if opinion.sender == "customer" else reading


def _merged(reading: Reading, opinion: Opinion, mail: Mail, name: str) -> Reading:
    unanswered = [turn["text"] for turn in mail["history"] if not turn["ours"] and not turn["answered"]]
    written = _plain(" ".join([*unanswered, mail["subject"], mail["text"]]))
    better = reading.copy()
    if not reading["confident"] and not mail.get("categories"):
        quoted = [request for request in opinion.requests if _quotes(request.quote, written, SHORTEST_QUOTE)]
        # One invented quote is reason enough to distrust the rest.
        if quoted and quoted == opinion.requests:
            _add_requests(better, quoted, name)
            troubled = {"complaint", "order"}.intersection(better["categories"])
            better["urgent"] |= bool(troubled) and _quotes(opinion.urgency, written, SHORTEST_QUOTE)
    if "product" in better["categories"] and (wanted := _wanted(opinion.products, written)):
        better["wanted"] = wanted
    if "meeting" in better["categories"] and _quotes(opinion.when, written):
        better["when"] = opinion.when
    if better != reading:
        better["reader"] = name
    return better


def _add_requests(reading: Reading, requests: list[Request], name: str) -> None:
    new = [request for request in requests if request.category not in reading["categories"]]
    if not new:
        return
    kept = [category for category in reading["categories"] if category in RESPOND]
    added: list[Category] = [request.category for request in new]
    reading["categories"] = list(dict.fromkeys(kept + added))
    reading["action"] = "respond"
    reading["sentences"] = [_labelled(sentence, new) for sentence in reading["sentences"]]
    questions = [request.quote for request in new if request.category == "policy"]
    reading["questions"] = list(dict.fromkeys(reading["questions"] + questions))
    reading["reason"] = notice(
        gettext_noop("The built-in reading was unsure, and %(model)s found a request: “%(quote)s”"),
        model=name,
        quote=new[0].quote[:200],
    )


def _labelled(sentence: Sentence, requests: list[Request]) -> Sentence:
    text = _plain(sentence["text"])
    for request in requests:
        if sentence["category"] not in RESPOND and _plain(request.quote) in text:
            return Sentence(text=sentence["text"], category=request.category)
    return sentence


def _wanted(products: list[Product], written: str) -> list[Wanted]:
    return [
        Wanted(
            phrase=product.phrase, quantity=product.quantity if _states(product.quantity, written) else None
        )
        for product in products
        if _quotes(product.phrase, written)
    ]


def _states(quantity: int | None, written: str) -> bool:
    spelt = [
        word
        for code in languages.CODES
        for word, value in languages.words("review", code)["numbers"].items()
        if value == quantity
    ]
    return bool(quantity) and any(f" {form} " in written for form in [quantity, *spelt])


def _quotes(quote: str, written: str, shortest: int = 3) -> bool:
    return len(quote.strip()) >= shortest and _plain(quote) in written and bool(_plain(quote).strip())


def _plain(text: str) -> str:
    """Words only, with a space on either side, so that `in` finds whole words."""
    words = "".join(char if char.isalnum() else " " for char in fold(text)).split()
    return f" {' '.join(words)} "
