import pytest

from tests.mails import ANA, CASES, SHOP, entity, mail, multipart
from triage.mail.parse import parse

DAEMON = "MAILER-DAEMON@mx.example.net"
RETURNED = "\n\nFrom: loja@example.com\nMessage-ID: <sent@example.com>\nSubject: Re: Mochila\n\nOlá"
BOUNCES = {
    "qmail": (
        DAEMON,
        "failure notice",
        "Hi. This is the qmail-send program.\n\n<a@x.org>:\nNo mailbox. (#5.1.1)",
    ),
    "exim": (
        "ndr@example.net",
        "Mail delivery failed",
        "This message was created automatically by mail delivery software.",
    ),
    "exchange": (
        "MicrosoftExchange329e71ec88ae4615bbc36ab6ce41109e@example.net",
        "Undeliverable: Mochila",
        ".",
    ),
    "exchange pt": ("postmaster@example.net", "Não é possível entregar: Mochila", "Falha na entrega."),
    "exchange es": (
        "postmaster@example.net",
        "No se puede entregar: Mochila",
        "No se encontró la dirección.",
    ),
    "exchange de": ("postmaster@example.net", "Unzustellbar: Mochila", "Die Adresse wurde nicht gefunden."),
    "exchange 2003": (
        "System Administrator <admin@example.net>",
        "Mochila",
        "It did not reach the following recipient(s)",
    ),
    "yahoo": (
        "MAILER-DAEMON@example.net",
        "Failure Notice",
        "Sorry, we were unable to deliver your message.",
    ),
    "sendmail": (
        "Mail Delivery Subsystem <>",
        "Returned mail: see transcript",
        "550 5.1.1 <a@x.org>... User unknown",
    ),
    "no domain": ("MAILER-DAEMON (Mail Delivery System)", "Re: Mochila", "a@x.org: 552 quota exceeded"),
    "domino": (
        "Postmaster@example.net",
        "DELIVERY FAILURE: User a not listed",
        "Your message was not delivered",
    ),
    "japanese": ("postmaster@example.jp", "メール送信エラー", "送信できませんでした"),
    "gateway": ("scanner@example.net", "Delivery failure", "Your message could not be delivered to a@x.org"),
    "no-reply": ("no-reply@example.net", "Mail System Error", "550 5.1.1 unknown"),
}


@pytest.mark.parametrize(("sender", "subject", "text"), BOUNCES.values(), ids=BOUNCES)
def test_a_bounce_without_a_report_is_known_and_names_the_failed_mail(sender, subject, text):
    parsed = parse(mail(text + RETURNED, From=sender, Subject=subject))
    assert parsed.machine == "bounce"
    assert (parsed.bounce.message_ids, parsed.bounce.delayed) == (["<sent@example.com>"], False)


def report(action, **fields):
    status = (
        f"Final-Recipient: rfc822; a@x.org\nAction: {action}\nDiagnostic-Code: smtp; 550 5.1.1\n No such user"
    )
    return parse(
        multipart(
            entity("Report"),
            entity(status, Content_Type="message/delivery-status"),
            entity("Message-ID:\n <sent@example.com>\n", Content_Type="text/rfc822-headers"),
            **{"kind": "report; report-type=delivery-status", "From": DAEMON} | fields,
        )
    )


def test_a_standard_report_gives_the_recipient_and_the_reason():
    bounce = report("failed").bounce
    assert (bounce.message_ids, bounce.reason) == (["<sent@example.com>"], "a@x.org: 550 5.1.1 No such user")


def test_a_delay_and_a_success_are_not_failures():
    assert report("delayed").bounce.delayed
    assert parse(
        mail("THIS IS A WARNING ONLY.", From=DAEMON, Subject="Warning: message 1 delayed")
    ).bounce.delayed
    assert report("delivered").machine == "receipt"


def test_a_report_that_a_customer_forwards_is_the_customers_mail():
    assert report("failed", kind="mixed", From=ANA, Subject="Fwd: Undeliverable: Mochila").machine is None


@pytest.mark.parametrize(
    ("machine", "text", "fields"),
    [
        ("auto_reply", "Volto dia 3.", {"Auto_Submitted": "auto-replied (vacation)"}),
        ("auto_reply", "Volto dia 3.", {"X_Autoreply": "yes", "Precedence": "bulk"}),
        ("auto_reply", "Back soon.", {"Subject": "Automatic reply: Mochila"}),
        ("auto_reply", "Vuelvo el 3.", {"Subject": "Respuesta automática: Mochila"}),
        ("auto_reply", "Bis bald.", {"Subject": "Abwesenheitsnotiz: Mochila"}),
        ("auto_reply", "Back soon.", {"Subject": "Out of Office: Re: Mochila"}),
        ("auto_reply", "Estou de férias até dia 3.", {"Subject": "Férias Re: Mochila"}),
        ("auto_reply", "I am on vacation.", {"Subject": "Re: Mochila", "Precedence": "bulk"}),
        ("receipt", "Your message was read on Monday.", {"Subject": "Read: Mochila"}),
        ("list", "Ofertas", {"List_Unsubscribe": "<https://example.net/u>"}),
        (
            "list",
            "Ofertas",
            {"From": "noreply@a.example", "Reply_To": "b@b.example", "List_Id": "<a.example>"},
        ),
        ("notification", "Seu boleto", {"From": "nao-responda@banco.example"}),
        ("notification", "Paid", {"From": "noreply@mail.pay.example", "Reply_To": "support@pay.example"}),
        (
            "notification",
            "Delivery failed: 550 units",
            {"From": "noreply@carrier.example", "Subject": "Not delivered"},
        ),
    ],
)
def test_machines_are_told_apart(machine, text, fields):
    assert parse(mail(text, **fields), [SHOP]).machine == machine


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("My parcel was returned to sender.", {"Subject": "Delivery failure"}),
        ("Pedido de 550 reais não chegou.", {"Subject": "Não entregue: pedido 12"}),
        ("Hi, my message to a@example.com could not be delivered: 550 5.1.1", {"Subject": "Undeliverable"}),
        ("I am out of the office on Friday, can you deliver on Monday?", {"Subject": "Out of office"}),
        ("I am on holiday until the 3rd, so hold my order.", {"Subject": "Re: Automatic reply: order"}),
        ("Vou viajar e preciso de uma mala.", {"Subject": "Férias"}),
        ("Please read this.", {"Subject": "Read: urgent"}),
        ("The box came, but empty.", {"Subject": "Delivered: nothing"}),
        ("Do you sell stamps?", {"From": "Pat <postmaster@example.org>"}),
        ("Oi", {"From": "Arno Reply <arnoreply@example.org>"}),
        ("Oi", {"Return_Path": "<bounces+12@sender.example>", "Auto_Submitted": "no"}),
    ],
)
def test_a_person_is_not_a_machine(text, fields):
    assert parse(mail(text, **fields), [SHOP]).machine is None


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("Oi", {"From": "noreply@forms.example", "Reply_To": ANA}),
        ("Oi", {"From": "noreply@forms.example", "Reply_To": ANA, "Auto_Submitted": "auto-generated"}),
        ("Oi", {"From": "noreply@forms.example", "Reply_To": ANA, "Precedence": "bulk"}),
        ("Oi", {"From": "wordpress@example.com", "Reply_To": ANA}),
        ("Oi", {"From": SHOP, "Reply_To": ANA, "List_Unsubscribe": "<https://relay.example/u>"}),
        ("Oi", {"From": "a@forms.example", "Reply_To": ANA, "Subject": "New submission", "List_Id": "<f>"}),
        (f"Nome: Ana\nE-mail: {ANA}\nMensagem: Oi", {"From": "no-reply@example.com"}),
        (f"Correo electrónico:\n{ANA}\n\nMensaje:\nHola", {"From": SHOP}),
        ("Oi", {"From": f"Ana via Loja <{SHOP}>", "X_Original_From": ANA, "List_Post": f"<mailto:{SHOP}>"}),
        (
            "Oi",
            {"Reply_To": SHOP, "Precedence": "list", "Mailing_list": f"list {SHOP}; contact o@example.com"},
        ),
    ],
)
def test_a_form_or_the_shops_group_passes_on_a_person(text, fields):
    parsed = parse(mail(text, **fields), [SHOP])
    assert (parsed.machine, parsed.reply_to, parsed.correspondent.address) == (None, ANA, ANA)


def test_a_persons_reply_to_gets_the_reply_but_is_not_the_correspondent():
    parsed = parse(mail(Reply_To="rui@example.net"), [SHOP])
    assert (parsed.reply_to, parsed.correspondent.address) == ("rui@example.net", ANA)


def test_an_invitation_that_a_calendar_generated_is_a_persons():
    raw = b"Auto-Submitted: auto-generated\r\n" + (CASES / "25-calendar-invite.eml").read_bytes()
    parsed = parse(raw)
    assert parsed.machine is None
    assert "UID:visita-77@example.net" in parsed.calendar
