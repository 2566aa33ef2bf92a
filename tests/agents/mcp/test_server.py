"""The server as an outside client meets it, over both transports."""

import asyncio
import os
import socket
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from decimal import Decimal

import httpx2
import pytest
from django.core.management import CommandError, call_command
from django.db import connection, transaction
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from agents.mcp import client, credentials, http, server, sessions
from config.errors import MailroomError
from knowledge.models import Product
from scheduling.errors import CalendarError, Reason
from scheduling.models import CalendarChange, Meeting
from tests import flow
from tests.meetings import ANA, BEN, SAT, TUE, at, book, propose
from triage import proposals, runs
from triage.models import Approval, Conversation, Outgoing

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("shop")]

PROPOSAL = {"attendee": ANA, "name": "Ana Souza", "start": at(TUE, 15).isoformat(), "language": "es"}


@pytest.fixture(scope="module")
def url():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        web = http.web_server(listener)
        thread = threading.Thread(target=web.run, args=([listener],), daemon=True)
        address = http.url_of(listener)
        thread.start()
        yield address
        web.should_exit = True
        thread.join()


@asynccontextmanager
async def over_http(url):
    headers = {"Authorization": f"Bearer {credentials.bearer_token()}"}
    async with (
        httpx2.AsyncClient(headers=headers, trust_env=False) as web,
        Client(streamable_http_client(url, http_client=web)) as outsider,
    ):
        yield outsider


def over_stdio():
    database = connection.settings_dict
    address = f"postgresql://{database['USER']}@/{database['NAME']}?host={database['HOST']}"
    command = StdioServerParameters(
        command=sys.executable, args=["-m", "config", "mcp"], env={**os.environ, "DATABASE_URL": address}
    )
    # As desktop clients do, with the handshake of the older protocol.
    return Client(command, mode="legacy")


@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_an_outside_client_can_propose_but_only_a_person_books(transport, url):
    async def visit(connected):
        async with connected as outsider:
            free = await outsider.call_tool("find_free_slots", {"start": PROPOSAL["start"], "limit": 1})
            first, again = [await outsider.call_tool("propose_meeting", PROPOSAL) for _ in range(2)]
            change = {"change_id": first.structured_content["change_id"]}
            return free, first, again, await outsider.call_tool("book_meeting", change)

    free, first, again, booking = asyncio.run(visit(over_stdio() if transport == "stdio" else over_http(url)))

    assert free.structured_content == {
        "time_zone": "America/Sao_Paulo",
        "slots": [PROPOSAL["start"]],
        "more": True,
    }
    assert first.structured_content["change_id"] == again.structured_content["change_id"]
    assert booking.is_error
    assert "A person must approve it" in booking.content[0].text
    assert not Meeting.objects.exists()

    proposals.collect()
    runs.read_mail(Conversation.objects.get().pk)
    approval = Approval.objects.get(state=Approval.State.OPEN)
    assert "queda confirmada para el martes" in approval.current_draft().text
    flow.approve(approval)

    assert Meeting.objects.get().start == at(TUE, 15)
    assert Outgoing.objects.get().to == [ANA]
    [outcome] = client.call("list_meetings", {"change_id": first.structured_content["change_id"]})[
        "proposals"
    ]
    assert outcome["state"] == "done"


def test_tools_are_typed_and_hinted_and_none_approves():
    tools = asyncio.run(server.build().list_tools())

    hints = {
        tool.name: (tool.annotations.read_only_hint, tool.annotations.destructive_hint) for tool in tools
    }

    assert hints == {
        **dict.fromkeys(["find_free_slots", "list_meetings"], (True, False)),
        **dict.fromkeys(["check_stock", "get_price", "search_policies"], (True, False)),
        **dict.fromkeys(["propose_meeting", "book_meeting"], (False, False)),
        **dict.fromkeys(["reschedule_meeting", "cancel_meeting"], (False, True)),
    }
    assert all(tool.output_schema and tool.description for tool in tools)
    assert set(client.READ_ONLY_TOOLS) == {name for name, (read_only, _) in hints.items() if read_only}


def test_bad_input_gets_an_error_that_names_the_cause():
    change_id = client.call("propose_meeting", PROPOSAL)["change_id"]
    refusals = [
        ("propose_meeting", PROPOSAL | {"start": "soonish"}, "'soonish' is not a time"),
        ("propose_meeting", PROPOSAL | {"start": "9999-12-31T23:59Z"}, "is not a time"),
        ("propose_meeting", PROPOSAL | {"start": "2020-01-06T10:00"}, "has already passed"),
        ("propose_meeting", PROPOSAL | {"start": "2999-12-31T23:59Z"}, "more than five years away"),
        ("propose_meeting", PROPOSAL | {"start": at(SAT, 10).isoformat()}, "outside the hours"),
        ("propose_meeting", PROPOSAL | {"attendee": "ben@example.org"}, "is taken"),
        ("propose_meeting", PROPOSAL | {"attendee": "Ana\nBcc: b@example.org"}, "not an e-mail address"),
        ("propose_meeting", PROPOSAL | {"language": "../en"}, "language must be one of"),
        ("propose_meeting", {"attendee": ANA}, "give its start"),
        ("propose_meeting", {"attendee": ANA, "kind": "cancel", "meeting_id": 404}, "has no meeting 404"),
        ("book_meeting", {"change_id": 10**9}, "There is no change 1000000000"),
        ("cancel_meeting", {"change_id": change_id}, "is to book a meeting, not cancel one"),
        ("find_free_slots", {"minutes": 0}, "minutes"),
        ("release_hold", {}, "Only Mailroom's own workers"),
        ("approve", {"change_id": change_id}, "Unknown tool"),
    ]

    for tool, arguments, message in refusals:
        with pytest.raises(MailroomError, match=message):
            client.call(tool, arguments)


def test_stock_and_prices_come_from_the_catalogue():
    Product.objects.create(sku="CAD-1", name="Cadeira de praia", price=Decimal("89.90"), stock=12)

    assert client.call("check_stock", {"product": "CAD-1"})["products"][0]["stock"] == 12
    assert (
        client.call("get_price", {"product": "cadeira de praia", "quantity": 3})["products"][0]["total"]
        == "269.70"
    )
    with pytest.raises(MailroomError, match="No product in the catalogue fits"):
        client.call("check_stock", {"product": "submarino"})


def test_a_worker_can_use_a_remote_server(url, settings):
    settings.MAILROOM_MCP_URL = url

    client.call("propose_meeting", PROPOSAL, reference="message:7")

    assert list(CalendarChange.objects.values_list("reference", "outside")) == [("message:7", False)]
    with pytest.raises(CalendarError) as refusal:
        client.call("book_meeting", {"change_id": CalendarChange.objects.get().pk})
    assert refusal.value.reason == Reason.NOT_APPROVED


def test_a_missing_or_wrong_token_is_turned_away(url, settings, monkeypatch):
    assert httpx2.post(url, json={}, trust_env=False).status_code == 401

    settings.MAILROOM_MCP_URL = url
    monkeypatch.setattr(sessions, "bearer_token", lambda: "another shop's")
    with pytest.raises(CalendarError, match="refused the token") as refusal:
        client.call("list_meetings", {})
    assert refusal.value.reason == Reason.UNREACHABLE


def test_the_command_says_when_its_port_is_in_use():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(CommandError, match="Cannot listen"):
        call_command("mcp", "--http", "--port", taken.getsockname()[1])


def test_the_agenda_is_one_attendees_or_everyones():
    book(at(TUE, 10), ANA), book(at(TUE, 11), BEN), propose(at(TUE, 12), BEN)

    def listed(**arguments):
        agenda = client.call("list_meetings", arguments)
        return [[entry["attendee"] for entry in agenda[part]] for part in ("meetings", "proposals")]

    assert listed() == [[ANA, BEN], [BEN]]
    assert listed(attendee=ANA.upper()) == [[ANA], []]
    assert listed(end=at(TUE, 11).isoformat()) == [[ANA], [BEN]]


def test_calls_from_several_threads_each_get_their_own_answer():
    book(at(TUE, 10), ANA), book(at(TUE, 11), BEN)

    def attendees(whose):
        return [
            meeting["attendee"] for meeting in client.call("list_meetings", {"attendee": whose})["meetings"]
        ]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(attendees, [ANA, BEN] * 6)) == [[ANA], [BEN]] * 6


def test_a_call_that_takes_too_long_is_given_up_and_the_next_is_answered(monkeypatch):
    with monkeypatch.context() as hurried, transaction.atomic(), connection.cursor() as cursor:
        hurried.setattr(sessions, "SECONDS", 0.2)
        cursor.execute(f"LOCK {Meeting._meta.db_table}")
        with pytest.raises(CalendarError, match="cannot be used: TimeoutError"):
            client.call("list_meetings", {})

    assert client.call("list_meetings", {})["meetings"] == []
