from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone
from django_q.models import OrmQ

from agents.ask import arithmetic
from triage import questions
from triage.models import StaffQuestion


@pytest.fixture
def asked(client, viewer, shop):
    client.force_login(viewer)
    client.post(reverse("ask"), {"question": "<b>What</b> is 1234 * 5678?"})
    return StaffQuestion.objects.get()


def progress(client, question):
    return client.get(reverse("ask-progress", args=[question.pk])).text


def test_the_page_hands_the_question_to_a_worker_and_polls_until_it_is_answered(client, asked):
    assert OrmQ.objects.count() == 1
    assert "hx-get" in progress(client, asked)
    questions.answer(asked.pk)
    page = progress(client, asked)
    assert "7006652" in page
    assert "hx-get" not in page
    assert "<b>" not in page


def test_steps_show_before_the_answer_is_ready(client, asked, monkeypatch):
    seen, calculate = [], arithmetic.calculate
    monkeypatch.setattr(
        arithmetic, "calculate", lambda *a: seen.append(progress(client, asked)) or calculate(*a)
    )
    questions.answer(asked.pk)
    questions.answer(asked.pk)
    [midway] = seen
    assert "supervisor" in midway
    assert "7006652" not in midway


def test_a_question_whose_task_was_lost_stops_polling_and_says_so(client, asked):
    StaffQuestion.objects.update(asked_at=timezone.now() - timedelta(hours=1))
    assert "was not answered" in progress(client, asked)
    assert "hx-get" not in progress(client, asked)


def test_questions_are_private_and_need_the_right_to_read(client, asked, staff, django_user_model):
    client.force_login(staff)
    assert client.get(reverse("ask-progress", args=[asked.pk])).status_code == 404
    client.force_login(django_user_model.objects.create_user("nobody"))
    assert client.post(reverse("ask"), {"question": "1+1"}).status_code == 403


def test_an_empty_question_is_refused(client, asked):
    assert "The question is empty" in client.post(reverse("ask"), {"question": " "}).text
    assert StaffQuestion.objects.count() == 1


def test_questions_are_forgotten_after_a_week(asked):
    questions.forget_old()
    assert StaffQuestion.objects.update(asked_at=timezone.now() - timedelta(days=8)) == 1
    questions.forget_old()
    assert not StaffQuestion.objects.exists()
