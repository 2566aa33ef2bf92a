"""A chat model rephrases the composed reply. The reviewer decides whether its version is used."""

import re

from babel import Locale

from agents.chat import blocks, calls, context, health, model_name, prompts
from agents.state import Findings, Mail, Reading, Section, Specialist
from agents.trace import Trace

SPARE_TOKENS = 200
INSTRUCTION_LIMIT = 1000


def write(
    *,
    mail: Mail,
    reading: Reading,
    findings: Findings,
    sections: dict[Specialist, Section],
    composed: str,
    instruction: str,
    objections: list[str],
    trace: Trace,
) -> tuple[str, str] | None:
    """The reply and the model's name, or None when the model gave none."""
    name = model_name("drafter")
    if not name or mail["machine"] or health.resting(name):
        return None
    outline, fixed = blocks.outline(composed, sections, findings)
    language = Locale(reading["language"]).english_name
    system = prompts.WRITE.format(language=language)
    task = _task(outline, list(fixed), instruction, objections) + prompts.WRITE_NOW.format(language=language)
    max_tokens = SPARE_TOKENS + context.size(outline) // context.BYTES_PER_TOKEN
    room = context.room(system, task, answer_tokens=max_tokens)
    if room < context.SHORTEST_USEFUL:
        with trace.step("chat model") as step:
            step["result"] = "Skipped: the reply does not fit in MAILROOM_CHAT_CONTEXT."
        return None
    try:
        with trace.step("chat model", model_call=True) as step:
            said = calls.text(
                name, system, f"{context.conversation(mail, room)}\n{task}", max_tokens=max_tokens
            )
            step["result"] = f"{name}: {len(said.split())} words"
    except health.ModelError:
        return None
    return _filled(said, fixed), name


def _task(outline: str, markers: list[str], instruction: str, objections: list[str]) -> str:
    parts = [context.fenced("plain_reply", outline)]
    if markers:
        parts.append(prompts.WRITE_MARKERS.format(markers=" ".join(markers)))
    if instruction:
        parts.append(prompts.WRITE_INSTRUCTION.format(instruction=instruction[:INSTRUCTION_LIMIT]))
    if objections:
        parts.append(prompts.WRITE_AGAIN.format(objections=" ".join(objections)))
    return "".join(f"{part}\n\n" for part in parts)


def _filled(said: str, fixed: dict[str, str]) -> str:
    letter = re.sub(r"\A(?:```\w*|<(?:plain_)?reply>)|(?:```|</(?:plain_)?reply>)\Z|\*\*", "", said).strip()
    # In one pass, because a block may hold a customer's words that look like a marker.
    return re.sub(r"\{+([A-Z]+\d*)\}+", lambda found: fixed.get(f"{{{found[1]}}}", found[0]), letter)
