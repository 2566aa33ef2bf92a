from datetime import timedelta

import pytest
from django.contrib import admin
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from triage import navigation
from triage.inbox import listing, queues, search, teamwork
from triage.models import Conversation


def listed(client, **query):
    return [row.conversation.pk for row in client.get("/inbox/", query).context["page"].rows]


def walk(client, **query):
    page = client.get("/inbox/", query).context["page"]
    rest = walk(client, **query | {"after": page.next_cursor}) if page.next_cursor else []
    return [row.conversation.pk for row in page.rows] + rest


def test_pages_run_urgent_and_oldest_first_and_skip_nothing(desk, monkeypatch):
    monkeypatch.setattr(listing, "PAGE_SIZE", 2)
    now = timezone.now()
    made = [
        Conversation.objects.create(
            status="to_approve", urgent=urgent, waiting_since=now - timedelta(hours=age)
        ).pk
        for urgent, age in [(False, 1), (False, 5), (True, 1), (False, 5), (True, 2), (False, 5)]
    ]
    assert walk(desk) == [made[index] for index in (4, 2, 1, 3, 5, 0)]
    assert walk(desk, queue="all") == made[::-1]
    assert desk.get(f"/inbox/{made[2]}/next/").url.startswith(f"/inbox/{made[1]}/")
    assert desk.get(f"/inbox/{made[0]}/next/").url.startswith(f"/inbox/{made[4]}/")


def test_search_ignores_accents_matches_beginnings_and_reaches_old_mail(desk, receive, monkeypatch):
    monkeypatch.setattr(search, "RECENT_MESSAGES", 2)
    monkeypatch.setattr(listing, "PAGE_SIZE", 2)
    quotes = [
        receive("Um orçamento do WEB-108", sender=f"c{n}@example.org").conversation_id for n in range(4)
    ]
    other = receive("Where is d'Ávila's parcel?", sender="José <jose@example.org>").conversation_id
    for words in ("ORCAMENTO", "orçam", "web-108 um"):
        assert walk(desk, q=words) == quotes[::-1]
    for words in ("jose", "jose@example.org", "d'avila"):
        assert listed(desk, q=words) == [other]
    assert listed(desk, q="orcamento parcel") == []


@pytest.mark.parametrize("odd", ["'", "\\", "a & | !(", ":*", "\0", "x" * 5000, "9" * 30, "True~x~1", "²"])
def test_an_odd_address_still_gives_a_page(desk, receive, odd):
    pk = receive().conversation_id
    for query in (
        {"q": odd},
        {"q": "a", "after": odd},
        dict.fromkeys(["queue", "after", "assignee", "rewrite"], odd),
    ):
        assert desk.get(f"/inbox/{pk}/", query).status_code == 200


def test_filters_narrow_a_queue_and_a_search(desk, receive, staff):
    first, second = (receive(sender=f"{name}@example.org").conversation_id for name in "ab")
    Conversation.objects.filter(pk=first).update(categories=["order"], urgent=True, assignee=staff)
    for base in ({"queue": "needs_person"}, {"q": "webcams"}):
        for narrowed in ({"category": "order"}, {"urgent": "on"}, {"assignee": staff.pk}):
            assert listed(desk, **base, **narrowed) == [first]
        assert listed(desk, **base, assignee="nobody") == [second]
    assert listed(desk, queue="mine") == [first]


def test_a_snoozed_conversation_comes_back_by_itself(desk, receive, staff):
    pk = receive().conversation_id
    teamwork.snooze(pk, timezone.now() + timedelta(hours=1), user=staff)
    assert queues.counts(staff) == {"snoozed": "1"}
    Conversation.objects.update(snoozed_until=timezone.now())
    assert queues.counts(staff) == {"needs_person": "1"}


def test_counts_stop_at_the_limit(staff):
    Conversation.objects.bulk_create(Conversation(status="filed") for _ in range(120))
    assert queues.counts(staff) == {"filed": "99+"}


def test_more_mail_takes_no_more_queries_and_loads_no_file(desk, drafted):
    def queries():
        # Django's own log of queries has no text for a prepared one.
        made = []
        with connection.execute_wrapper(lambda run, sql, *rest: made.append(sql) or run(sql, *rest)):
            for page in ("/inbox/", "/inbox/?q=webcams", "/admin/triage/approval/"):
                desk.get(page)
        return made

    drafted()
    few = queries()
    for name in "bcdef":
        drafted(name)
    assert len(queries()) == len(few)
    assert not [sql for sql in few if '."content"' in sql]


def test_the_sidebar_leads_to_every_admin_page_and_only_where_one_may_go(client, owner, staff, viewer, shop):
    def links(user):
        return {link.url for group in navigation.groups(user, path="/") for link in group.links}

    pages = {
        reverse(f"admin:{m._meta.app_label}_{m._meta.model_name}_changelist") for m in admin.site._registry
    }
    assert pages <= links(owner)
    for user in (staff, viewer):
        client.force_login(user)
        assert {client.get(url, follow=True).status_code for url in links(user)} == {200}
