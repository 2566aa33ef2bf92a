import pytest

from agents.ask.supervisor import answer
from config.models import Heartbeat
from tests.servers.ollama import MODEL, Refusal, ToolCall

# Tools run in threads of their own, which see only what is committed.
pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("products")]

QUESTION = "How many webcams are in stock?"
BY_CODE = "Webcam Full HD (WEB-1): 12 in stock\nSource: catalogue"
LOOK = ToolCall("check_stock", product="webcam")


def test_the_model_calls_its_specialists_tools_and_code_adds_the_source(ollama):
    ollama.say(LOOK, "<think>Easy.</think>There are 12 webcams in stock.")
    reply = answer(QUESTION)
    assert (reply["answer"], reply["author"]) == ("There are 12 webcams in stock.\nSource: catalogue", MODEL)
    assert [step["tool"] for step in reply["steps"]][:4] == ["route", "chat model", "stock", "chat model"]
    offered = {tool["function"]["name"] for tool in ollama.requests[0]["tools"]}
    assert offered == {"check_stock", "get_price", "get_stock_value", "list_sold_out", "calculate"}
    assert ollama.requests[0]["stream"] is True


@pytest.mark.parametrize(
    "script",
    [
        [LOOK, "There are 12 webcams in stock, and 40 more are on order."],
        [LOOK, "There are plenty of them."],
        ["There are 12 webcams in stock."],
        [ToolCall("delete_everything"), "It is done."],
        [ToolCall("check_stock", wrong=1), "There are 12."],
    ],
    ids=["invented figure", "figure left out", "no tool", "unknown tool", "bad arguments"],
)
def test_an_answer_that_the_tools_do_not_bear_out_is_replaced(ollama, script):
    ollama.say(*script)
    reply = answer(QUESTION)
    assert (reply["answer"], reply["author"]) == (BY_CODE, "built-in")


def test_a_model_that_never_stops_calling_tools_is_stopped(ollama):
    ollama.otherwise = LOOK
    assert answer(QUESTION)["answer"] == BY_CODE
    assert len(ollama.requests) == 4


def test_a_model_without_tools_is_tried_once_and_raises_no_alarm(ollama):
    ollama.otherwise = Refusal(400, f"{MODEL} does not support tools")
    assert "7006652" in answer(f"{QUESTION} And what is 1234 * 5678?")["answer"]
    assert len(ollama.requests) == 1
    assert not Heartbeat.objects.exclude(error="").exists()


def test_the_web_tool_exists_only_when_searxng_is_set(ollama, searxng, settings):
    ollama.say(ToolCall("search_web", query="capital of Peru"), "The capital of Peru is Lima.")
    assert answer("What is the capital of Peru?")["answer"].endswith(
        "Lima.\nSource: https://atlas.example.org/peru"
    )
    settings.MAILROOM_SEARXNG_URL = ""
    ollama.say("I do not know.")
    answer("What is the capital of Peru?")
    assert "search_web" not in str(ollama.requests[-1]["tools"])
