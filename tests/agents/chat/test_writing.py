from agents.chat.writing import write
from agents.trace import Trace
from tests.agents.chat.cases import QUOTE, RETURNS, RETURNS_ES, drafting, letter
from tests.servers.ollama import MODEL, CutShort


def written(case=None, *, instruction="", objections=()):
    return write(
        **case or drafting(), instruction=instruction, objections=list(objections), trace=Trace("drafter")
    )


def test_code_inserts_the_quote_and_the_gaps_which_the_model_never_sees(ollama):
    ollama.say(letter("{QUOTE}", RETURNS, "{GAP1}"))
    assert written(drafting(extra=["[[Gift wrap?]]"])) == (letter(QUOTE, RETURNS, "[[Gift wrap?]]"), MODEL)
    assert "12.50" not in ollama.prompt()
    assert "Gift wrap" not in ollama.prompt()


def test_the_retry_carries_the_objection_and_the_approvers_instruction(ollama):
    ollama.say("Hello")
    written(instruction="Be warmer.", objections=["The number 30 is not in the findings."])
    assert "Be warmer." in ollama.prompt()
    assert "The number 30 is not" in ollama.prompt()


def test_a_passage_that_waits_for_translation_is_the_models_to_translate(ollama):
    ollama.say("Hello")
    written(drafting(RETURNS_ES, language="es", shown=f"[[Translate: {RETURNS_ES}]]"))
    assert RETURNS_ES in ollama.prompt()
    assert "{GAP1}" not in ollama.prompt()


def test_thoughts_and_markdown_are_left_out(ollama):
    ollama.say("<think>Prices…</think>\n```text\nHello **Ana**,\n\n{{QUOTE}}\n```")
    assert written()[0] == f"Hello Ana,\n\n{QUOTE}"


def test_a_letter_that_breaks_off_is_not_used(ollama):
    ollama.say(CutShort("Hello Ana, {QUOTE} You may"))
    assert written() is None


def test_evidence_is_never_cut_to_fit(ollama, settings):
    settings.MAILROOM_CHAT_CONTEXT = 2048
    assert written(drafting(RETURNS * 40)) is None
    assert ollama.requests == []
