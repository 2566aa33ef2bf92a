import pytest

from tests.mails import entity, mail, multipart
from triage.mail.parse import parse

SHOP = "Casa Aurora <loja@example.com>"
ATTRIBUTIONS = [
    f"On Mon, Mar 9, 2026 at 2:20\u202fPM {SHOP} wrote:",
    "On Mon, Mar 9, 2026 at 2:20 PM Casa Aurora <\nloja@example.com> wrote:",
    "On Mon, Mar 9, 2026 at 2:20 PM, Casa Aurora Atendimento\n<loja@example.com>\nwrote:",
    "On 09/03/2026 14:20, Casa Aurora wrote:",
    f"On Monday, March 9, 2026, {SHOP} wrote:",
    f"{SHOP} wrote:",
    f"Em seg., 9 de mar. de 2026 às 14:20, {SHOP}\nescreveu:",
    f"{SHOP} escreveu (segunda, 9/03/2026 à(s) 14:20):",
    f"{SHOP} escreveu no dia segunda, 9/03/2026 à(s)\n14:20:",
    "Às 14:20 de 09/03/2026, Casa Aurora escreveu:",
    "El lun, 9 mar 2026 a las 14:20, Casa Aurora (<loja@example.com>)\nescribió:",
    "El 9/3/26 a las 14:20, Casa Aurora escribió:",
    f"Le lun. 9 mars 2026 à 14:20, {SHOP} a\nécrit\u00a0:",
    "Am Mo., 9. März 2026 um 14:20 Uhr schrieb Casa Aurora <\nloja@example.com>:",
    "Am 09.03.26 um 14:20 schrieb Casa Aurora:",
    f"Il giorno lun 9 mar 2026 alle ore 14:20 {SHOP} ha scritto:",
    f"Op ma 9 mrt 2026 om 14:20 schreef {SHOP}:",
    f"mån 9 mars 2026 kl. 14:20 skrev {SHOP}:",
    f"pon., 9 mar 2026 o 14:20 {SHOP} napisał(a):",
    f"пн, 9 мар. 2026 г. в 14:20, {SHOP}:",
    f"2026-03-09 14:20 GMT-03:00 {SHOP}:",
    f"2026年3月9日(月) 14:20 {SHOP}:",
    f"{SHOP} 于2026年3月9日周一 14:20写道：",
    f"---- On Mon, 09 Mar 2026 14:20:00 -0300 {SHOP} wrote ----",
]
UNMARKED = [
    f"-----Original Message-----\nFrom: {SHOP}\nSent: March 9, 2026 2:20 PM\nSubject: Mochila\n",
    f"{'_' * 32}\nDe: {SHOP}\nEnviado: segunda-feira, 9 de março 14:20\nPara: Ana\nAssunto: Mochila\n",
    "De: Casa Aurora\nEnviada em: 9 de março de 2026 14:20\nPara: Ana\nAssunto: Mochila\n",
    f"*From:* {SHOP}\n*Sent:* 09 March 2026 14:20\n*To:* Ana\n*Subject:* Mochila\n",
    f"De\u00a0: {SHOP}\n\nEnvoyé\u00a0: lundi 9 mars 2026 14:20\n\nÀ\u00a0: Ana\n\nObjet\u00a0: Mochila\n",
    f"Von: {SHOP}\nGesendet: Montag, 9. März 2026 14:20\nAn: Ana\nBetreff: Mochila\n",
    f"Gesendet: Montag, 09. März 2026 um 14:20 Uhr\nVon: {SHOP}\nAn: Ana\nBetreff: Mochila",
    "Subject: Mochila\nFrom: loja@example.com\nDate: Mon, 9 Mar 2026 14:20:00 -0300\nTo: ana@example.org\n",
    f"发件人: {SHOP}\n发送时间: 2026年3月9日 14:20\n收件人: Ana\n主题: Mochila\n",
    f"{'_' * 32}\nSaatja: {SHOP}\nSaadetud: 9. märts 2026 14:20\nAdressaat: Ana\nTeema: Mochila\n",
    f"-------- Mensagem original --------De: {SHOP} Data: 09/03/2026 14:20 Assunto: Mochila",
    f"    On Monday, March 9, 2026 at 02:20:11 PM GMT-3, {SHOP} wrote:  Bom dia",
    f"      De: {SHOP}\n Para: ana@example.org \n Enviadas: 9 de Março de 2026 14:20\n Assunto: M",
    "From: Casa Aurora\nSent: \u200e3/\u200e9/\u200e2026 2\u200e:\u200e20 PM\nTo: Ana\n",
    "Casa Aurora <loja@example.com>\n03/09/2026 02:20 PM\n\nTo\nana@example.org\ncc\n\nSubject\nMochila\n",
]
HTML_HISTORY = [
    '<div class="gmail_quote"><div class="gmail_attr">On Mon, Mar 9, 2026 at 2:20 PM Casa Aurora &lt;'
    '<a href="mailto:loja@example.com">loja@example.com</a>&gt; wrote:<br></div>'
    '<blockquote class="gmail_quote" style="border-left:1px solid">OLD</blockquote></div>',
    '<div class="moz-cite-prefix">Em 09/03/2026 14:20, Casa Aurora escreveu:<br></div>'
    '<blockquote type="cite"><pre>OLD\nOLD</pre></blockquote>',
    '<hr><div id="divRplyFwdMsg"><b>De:</b> Loja &lt;loja@example.com&gt;<br><b>Enviado:</b> lunes, '
    "9 de marzo de 2026 14:20<br><b>Para:</b> Ana<br><b>Asunto:</b> Mochila</div><div>OLD</div>",
    '<div style="border:none;border-top:solid #E1E1E1 1.0pt"><p class=MsoNormal><b>From:</b> Loja<br>'
    "<b>Sent:</b> 09 March 2026 14:20<br><b>To:</b> Ana<br><b>Subject:</b> M<o:p></o:p></p></div><p>OLD",
    '<div class="ydp1yahoo_quoted"><div>Em segunda-feira, Casa Aurora escreveu:</div><div>OLD</div></div>',
    '<div class="protonmail_quote">On Monday, Loja wrote:<blockquote type="cite">OLD</blockquote></div>',
]


def reply(text, **fields):
    return parse(mail(text, **{"Subject": "Re: Mochila", "In_Reply_To": "<0@example.com>"} | fields)).text


@pytest.mark.parametrize("attribution", ATTRIBUTIONS)
def test_marked_history_goes_with_its_attribution(attribution):
    assert reply(f"Sim.\n\n{attribution}\n\n> OLD\n>> OLDER\n\nObrigada") == "Sim.\n\nObrigada"


@pytest.mark.parametrize("marker", ATTRIBUTIONS + UNMARKED)
def test_unmarked_history_goes_from_its_marker_on(marker):
    assert reply(f"Sim.\n\n{marker}\nOLD\n\nOLDER") == "Sim."


@pytest.mark.parametrize("history", HTML_HISTORY)
def test_history_in_html_goes(history):
    assert reply(f"<div>Sim.</div><br>{history}", Content_Type="text/html") == "Sim."


def test_history_marked_only_in_the_html_goes():
    rich = entity('Sim.<blockquote type="cite">OLD</blockquote>', Content_Type="text/html")
    assert parse(multipart(entity("Sim.\nOLD"), rich, kind="alternative", Subject="Re: x")).text == "Sim."


def test_answers_between_html_quotes_stay():
    source = '<blockquote type="cite">Cor?</blockquote>Azul<blockquote type="cite">Tamanho?</blockquote>42'
    assert reply(source, Content_Type="text/html") == "Azul\n\n42"


def test_words_glued_to_a_separator_stay():
    assert reply(f"Pode ser.Enviado do meu Galaxy{UNMARKED[10]} OLD") == "Pode ser.Enviado do meu Galaxy"


@pytest.mark.parametrize(
    "own_words", ["On Friday is fine", "Em 12/03 às 10:00 pode ser", "2 canecas até 12/03/2026"]
)
def test_a_line_right_above_the_attribution_stays(own_words):
    assert reply(f"{own_words}\n{ATTRIBUTIONS[0]}\n> OLD") == own_words


def test_the_wrapped_end_of_a_quoted_line_goes():
    quote = "> We are sorry to say that the blue backpack which you ordered last week has\nsold\n> out."
    assert reply(f"Fine.\n\n{quote}") == "Fine."


def test_a_reply_that_only_quotes_has_no_new_text():
    assert reply(f"{ATTRIBUTIONS[0]}\n> OLD") == ""


@pytest.mark.parametrize(
    "text",
    [
        "On Monday your colleague wrote:\nit would ship at once.\nIt has not.",
        "Em 09/03/2026 o técnico escreveu:\ntrocar a peça.\nE agora?",
        "On 9 March at 14:20 I wrote:\nplease cancel.\nNobody answered.",
        "The card:\nFrom: Ruth\nTo: Grandad\nDate: 12/05/2026\nThanks",
        "De: São Paulo\nPara: Recife\nData: 12/03/2026\nQuanto fica o frete?",
        "Preço para\n>100 unidades\n>= 500 unidades?",
        "Lista\n----------\n2 canecas\n__________\nAna\n--\nAna Lima, Compras",
        "A mensagem original estava errada.\nQuero a azul.",
        "Em 09/03/2026 às 10:00 o técnico escreveu:\ntrocar a peça.\nE agora?",
        "Vejam:\n\n---------- Forwarded message ---------\n"
        "From: A <a@example.net>\nDate: 9 Mar 2026\nSubject: x\n\nRetido.",
    ],
)
def test_a_replys_own_words_are_not_taken_for_history(text):
    assert reply(text) == text


@pytest.mark.parametrize("subject", ["ENC: Mochila", "RV: Mochila", "FW: RE: Mochila"])
def test_forwarded_text_is_new(subject):
    assert reply(f"Vejam.\n\n{UNMARKED[1]}\nRetido.", Subject=subject).endswith("Retido.")


def test_a_forward_marked_as_a_quote_is_new_unless_it_is_in_the_history():
    forward = "> Begin forwarded message:\n>\n> Retido."
    assert reply(f"Vejam.\n\n{forward}") == "Vejam.\n\nBegin forwarded message:\n\nRetido."
    assert reply(f"Sim.\n\n{ATTRIBUTIONS[0]}\n{forward}") == "Sim."


@pytest.mark.parametrize("history", ["> OLD", "OLD"])
@pytest.mark.parametrize("own_words", ["Pode ser.", "Yes please ", "Thanks!"])
def test_words_glued_to_an_attribution_stay(own_words, history):
    assert reply(f"{own_words}{ATTRIBUTIONS[0]}\n{history}") == own_words.strip()


def test_a_first_mail_keeps_what_it_quotes_from_others():
    text = "You say:\n> Free returns\n\nFrom: Post <a@example.net>\nDate: 9 Mar 2026\nSubject: Held\n\nHeld."
    assert parse(mail(text)).text == text


def test_our_own_mail_is_history_even_under_a_new_subject():
    assert parse(mail(f"Outra coisa.\n\n{UNMARKED[0]}\nOLD")).text == "Outra coisa."
