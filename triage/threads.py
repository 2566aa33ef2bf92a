"""Finds the conversation that a mail belongs to.

Anyone can write any References header, so only the correspondent's own conversations are searched.
"""

from collections.abc import Sequence
from datetime import timedelta

from django.db.models import Q, QuerySet

from triage import arrival_locks
from triage.mail import subjects
from triage.mail.headers import Address
from triage.models import Conversation, Message, Outgoing

# How long a subject alone keeps a conversation going, with and without a "Re:".
REPLY_WINDOW = timedelta(days=180)
REPEAT_WINDOW = timedelta(days=14)
_MAX_LOCKS = 10


def conversation_for(message: Message, correspondents: Sequence[Address]) -> Conversation:
    """An existing conversation with one of these people, or a new one with the first.

    Call it in a transaction: until that ends, their other mail waits, so that two mails arriving
    together make one conversation.
    """
    addresses = [person.address for person in correspondents if person.address]
    for address in sorted(addresses)[:_MAX_LOCKS]:
        arrival_locks.until_commit(address)
    theirs = Q(correspondent__in=addresses)
    if message.ours:  # a colleague's answer goes to the Reply-To, which need not be the correspondent
        parents = Message.objects.filter(message_id__in=_ancestors(message), reply_to__in=addresses)
        theirs = Q(pk__in=[*parents.values_list("conversation", flat=True)]) | theirs
    candidates = Conversation.objects.filter(theirs)
    if found := _by_references(message, candidates) or _by_subject(message, candidates):
        return found
    first = correspondents[0] if correspondents else Address()
    return Conversation.objects.create(
        mailbox_id=message.mailbox_id,
        correspondent=first.address,
        correspondent_name=first.name,
        subject=message.subject,
        subject_key=subjects.key(message.subject),
    )


def _ancestors(message: Message) -> list[str]:
    """Nearest first."""
    return [id_ for id_ in (message.in_reply_to, *reversed(message.references)) if id_]


def _by_references(message: Message, candidates: QuerySet[Conversation]) -> Conversation | None:
    messages = Message.objects.filter(conversation__in=candidates)
    if ancestors := _ancestors(message):
        outgoing = Outgoing.objects.filter(conversation__in=candidates)
        known = {
            id_: conversation
            for rows in (outgoing, messages)
            for id_, conversation in rows.filter(message_id__in=ancestors).values_list(
                "message_id", "conversation"
            )
        }
        if nearest := next((known[id_] for id_ in ancestors if id_ in known), None):
            return Conversation.objects.get(pk=nearest)
    if not message.message_id or message.machine:
        return None
    # Folders are not read in the order of writing, so the answer may already be here.
    answer = messages.filter(in_reply_to=message.message_id).values_list("conversation", flat=True).first()
    return Conversation.objects.get(pk=answer) if answer else None


def _by_subject(message: Message, candidates: QuerySet[Conversation]) -> Conversation | None:
    key = subjects.key(message.subject)
    # Every "Payout sent" is news of its own.
    if not key or message.machine:
        return None
    window = REPLY_WINDOW if subjects.is_reply(message.subject) else REPEAT_WINDOW
    if message.mailbox_id:
        candidates = candidates.filter(Q(mailbox=message.mailbox_id) | Q(mailbox=None))
    near = (message.date - window, message.date + window)
    return candidates.filter(subject_key=key, last_message_at__range=near).order_by("last_message_at").last()
