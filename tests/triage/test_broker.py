"""How tasks leave the queue."""

from concurrent.futures import ThreadPoolExecutor

from django.db import connection
from django_q.signing import SignedPackage

from triage import queues


def take(queue=queues.MAIL):
    return [SignedPackage.loads(payload)["args"][0] for _id, payload in queues.Broker(queue).dequeue()]


def test_tasks_leave_their_own_queue_once_and_in_order(transactional_db):
    queues.read_mail(1)
    queues.send(9)
    queues.read_mail(2)
    queues.enqueue("triage.tasks.read_mail", 3, ahead=True)

    assert [take() for _ in range(4)] == [[3], [1], [2], []]
    assert take(queues.APPROVALS) == [9]


def test_racing_clusters_take_each_task_once(transactional_db):
    def take_all(_cluster):
        try:
            return [number for [number] in iter(take, [])]
        finally:
            connection.close()

    for number in range(60):
        queues.read_mail(number)
    with ThreadPoolExecutor(3) as clusters:
        taken = [number for own in clusters.map(take_all, range(3)) for number in own]

    assert sorted(taken) == list(range(60))
