"""One call to a chat model, for text or for a structured answer."""

import json
import re
from typing import TypeVar

from langchain_core.messages import BaseMessage, HumanMessage, SystemMessage
from pydantic import BaseModel

from agents.chat import health, providers
from agents.chat.health import ModelError
from knowledge.text import storable

Shape = TypeVar("Shape", bound=BaseModel)

# Some templates open the tag in the prompt, so that the answer holds only the closing one.
_THINKING = re.compile(r"\A.*</think(?:ing)?>|<think(?:ing)?>.*\Z", re.DOTALL)


def text(
    name: str, system: str, user: str, *, max_tokens: int, schema: providers.Schema | None = None
) -> str:
    with health.reporting_failure(name):
        model = providers.connect(name, max_tokens=max_tokens)
    messages = [SystemMessage(system), HumanMessage(user)]
    reply = health.watched(name, lambda: model.invoke(messages, **providers.call_options(name, schema)))
    # Whole JSON followed by endless whitespace is still an answer; a letter that breaks off is not.
    if schema is None and was_cut_short(reply):
        raise ModelError(f"{name}: The answer ran past its length limit.")
    if not (said := spoken(reply)):
        raise ModelError(f"{name}: The answer was empty.")
    return said


def structured(name: str, system: str, user: str, shape: type[Shape], *, max_tokens: int) -> Shape:
    said = text(name, system, user, max_tokens=max_tokens, schema=shape.model_json_schema())
    try:
        # Servers that ignore the schema wrap the object in prose or in a code fence.
        found, _end = json.JSONDecoder().raw_decode(said, said.index("{"))
        return shape.model_validate_json(storable(json.dumps(found, ensure_ascii=False)))
    except (ValueError, RecursionError) as error:
        raise ModelError(f"{name}: The answer was not the JSON that was asked for.") from error


def spoken(reply: BaseMessage) -> str:
    """The answer without a thinking model's notes to itself."""
    return storable(_THINKING.sub("", reply.text)).strip()


def was_cut_short(reply: BaseMessage) -> bool:
    reason = reply.response_metadata.get("done_reason") or reply.response_metadata.get("finish_reason")
    return reason in ("length", "MAX_TOKENS")
