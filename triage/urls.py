from django.urls import include, path
from django.views.generic import RedirectView

from triage.views import conversations, drafts, files, inbox, writing

_inbox = [
    path("", inbox.inbox, name="inbox"),
    path("<int:pk>/", inbox.conversation, name="conversation"),
    path("<int:pk>/next/", inbox.next_conversation, name="next_conversation"),
    path("<int:pk>/note/", conversations.note, name="note"),
    path("<int:pk>/presence/", conversations.presence, name="presence"),
    path("<int:pk>/reply/", writing.send, name="send_reply"),
    path("new/", inbox.new_mail, name="new_mail"),
    path("new/send/", writing.send, name="send_new_mail"),
    path("assign/", conversations.assign, name="assign"),
    path("snooze/", conversations.snooze, name="snooze"),
    path("close/", conversations.close, name="close"),
    path("reopen/", conversations.reopen, name="reopen"),
    path("bring-back/", conversations.bring_back, name="bring_back"),
    path("approvals/approve/", drafts.approve_many, name="approve_many"),
    path("approvals/undo/", drafts.undo, name="undo_decisions"),
    path("approvals/products/", drafts.products, name="pick_product"),
    path("approvals/<int:pk>/save/", drafts.save, name="save_draft"),
    path("approvals/<int:pk>/approve/", drafts.approve, name="approve"),
    path("approvals/<int:pk>/reject/", drafts.reject, name="reject"),
    path("approvals/<int:pk>/revise/", drafts.revise, name="revise"),
    path("approvals/<int:pk>/times/", drafts.times, name="pick_time"),
    path("approvals/<int:pk>/keep-alias/", drafts.keep_alias, name="keep_alias"),
    path("approvals/<int:pk>/keep-answer/", drafts.keep_answer, name="keep_answer"),
    path("messages/<int:pk>/original/", files.original, name="original"),
    path("messages/<int:pk>/raw/", files.raw_mail, name="raw_mail"),
    path("messages/<int:pk>/categories/", conversations.recategorise, name="recategorise"),
    path("messages/<int:pk>/retry/", conversations.retry, name="retry_message"),
    path("attachments/<int:pk>/", files.attachment, name="attachment"),
    path("outgoing/<int:pk>/undo/", writing.undo, name="undo_mail"),
    path("outgoing/<int:pk>/retry/", writing.retry, name="retry_outgoing"),
    path("outgoing/<int:pk>/mark-sent/", writing.mark_sent, name="mark_sent"),
    path("outgoing/<int:pk>/give-up/", writing.give_up, name="give_up"),
    path("outgoing/files/<int:pk>/", files.outgoing_file, name="outgoing_file"),
]

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="inbox")),
    path("inbox/", include(_inbox)),
]
