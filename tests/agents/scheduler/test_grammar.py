from datetime import UTC, datetime, time
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.scheduler.grammar.request import Setting, read
from knowledge import languages

SHOP = ZoneInfo("America/Sao_Paulo")
WEDNESDAY = "2027-03-03T10:00:00-03:00"


def asked(language, text, written=WEDNESDAY):
    return read(text, Setting(language, datetime.fromisoformat(written), SHOP))


def on_the_shops_clock(request):
    return request.moment and f"{request.moment.astimezone(SHOP):%m-%d %H:%M}"


DEFINITE = {
    "en": [
        ("Can we talk Tuesday at 3?", "03-09 15:00"),
        ("Would 2 o'clock on the 17th of March suit?", "03-17 14:00"),
        ("Could we say 3 this afternoon?", "03-03 15:00"),
        ("Can we bring Tuesday's call forward to Friday at 9?", "03-05 09:00"),
        ("I'm down for Thursday at 10, but the van is late. Could we do Monday at 5pm?", "03-08 17:00"),
        ("Could we meet next Tuesday at 3 p.m.? Thanks.", "03-09 15:00"),
        ("How about 10:30am tomorrow", "03-04 10:30"),
        ("I'd like a call the day after tomorrow at noon.", "03-05 12:00"),
        ("Would March 11th at half past two suit you?", "03-11 14:30"),
        ("Can I come by on Thursday the 11th at 4?", "03-11 16:00"),
        ("Let's meet on 15 March 2027, 09:00.", "03-15 09:00"),
        ("Is Fri. 3/12 at 2pm free?", "03-12 14:00"),
        ("Can we meet on 2027-03-10T14:00?", "03-10 14:00"),
        ("Can we do Monday from 3 to 3:30pm?", "03-08 15:00"),
        ("A meeting on Friday morning at 9 would be great", "03-05 09:00"),
        ("Could we speak this afternoon at 4?", "03-03 16:00"),
        ("Can we meet next week? Thursday at 11 would be ideal.", "03-11 11:00"),
        ("Could we meet Wednesday of next week at a quarter to four?", "03-10 15:45"),
        ("Are you free on Monday? I was thinking 2pm.", "03-08 14:00"),
        ("Can we meet a week from tomorrow at 10?", "03-11 10:00"),
        ("Can we have a 30 minute call at 3pm EST on Tuesday?", "03-09 17:00"),
        ("Can we talk on March 16 at 3pm ET?", "03-16 16:00"),
        ("Call on Tuesday at 3pm London time (12:00 your time)?", "03-09 12:00"),
        ("Can we meet Tuesday at 15:00 UTC+1?", "03-09 11:00"),
        ("I'm based in Lisbon. Can we talk Tuesday at 3, my time?", "03-09 12:00"),
        ("I bought it on Monday at 10. Can we meet Friday at 2?", "03-05 14:00"),
        ("I need them delivered by March 20. Could we talk tomorrow at 11?", "03-04 11:00"),
        ("Can we meet to go over the order on Friday at 2pm?", "03-05 14:00"),
        ("I can't do Monday at 10, but Tuesday at 3 works.", "03-09 15:00"),
        ("Monday is bad for me. How about Tuesday at 3?", "03-09 15:00"),
        ("Can we meet Tuesday at 3? If not, any day next week is fine.", "03-09 15:00"),
        ("Can we meet Tuesday at 3? If Tuesday at 3 doesn't work, tell me.", "03-09 15:00"),
        ("Can we move our meeting from Tuesday at 10 to Thursday at 3?", "03-11 15:00"),
        ("I need to reschedule Friday's 10am call. How about Monday 4pm?", "03-08 16:00"),
        ("We have a call on Friday at 10. Could we push it to Monday at 11?", "03-08 11:00"),
        ("Could we do Friday at 4 instead of Thursday at 2?", "03-05 16:00"),
        ("Good morning! Meet Friday at 2?\n\nRegards,\nAnn\nMon-Fri 9am-5pm\n555 0110", "03-05 14:00"),
        ("Any chance of a meeting about our wedding on Tuesday at 3pm?", "03-09 15:00"),
        ("Can we meet Tuesday at 3? Can I cancel if something comes up?", "03-09 15:00"),
        ("I have another meeting Tuesday at 2, so let's say 3pm.", "03-09 15:00"),
        ("Can we meet Monday at 3? Sorry, I meant Tuesday at 3.", "03-09 15:00"),
        ("Can we talk Tuesday at 3pm? I'm in Berlin, so that's CET.", "03-09 11:00"),
        ("Can we meet on the ninth of March at 1500 hrs?", "03-09 15:00"),
        ("Can we meet two weeks from today at 10?", "03-17 10:00"),
        ("Could I visit on the 12th? I'd arrive around 4pm.", "03-12 16:00"),
        ("I can be there tomorrow at 3 and have to leave by 5.", "03-04 15:00"),
        ("Is a call at 10:00 GMT on 9 March possible? That's 7am for you.", "03-09 07:00"),
        ("Meeting request\nDate: March 9\nTime: 3:00 PM", "03-09 15:00"),
        ("Could I come Friday at half two? My coach pulls in at 1:50.", "03-05 14:30"),
        ("The audit is tomorrow at 8. Could we talk Monday at 11?", "03-08 11:00"),
        ("I need a consultation. My preference is Friday at 3.", "03-05 15:00"),
        ("The fair ends on the 11th at 6pm. Can we meet the next day at 10?", "03-12 10:00"),
        ("Can we meet Friday week at ten to eleven?", "03-12 10:50"),
        ("We are ten to twelve people. Can we meet Firday at 25 past 3?", "03-05 15:25"),
        ("Please block out 2-4pm on Monday.", "03-08 14:00"),
    ],
    "pt": [
        ("Posso passar aí na terça às 14h? Saio da aula às 12.", "03-09 14:00"),
        ("Podem vir dia 11 às 9h30; à tarde estamos fechados.", "03-11 09:30"),
        (
            "Na terça tenho exames e na quarta estou de turno, por isso seria quinta, dia 11, às 15h.",
            "03-11 15:00",
        ),
        ("Prefiro a semana do dia 15. Pode ser quarta às 10h?", "03-17 10:00"),
        ("Pode marcar sexta às 10h? Perdão, às 11h.", "03-05 11:00"),
        ("Volto da obra às 11. Podemos marcar terça às 14h?", "03-09 14:00"),
        ("Segunda nao posso, terca as 14h da certo.", "03-09 14:00"),
        ("da pra ser terça 3 da tarde?", "03-09 15:00"),
        ("Podemos marcar primeiro de abril às 14h de Lisboa?", "04-01 10:00"),
        ("Podemos conversar terça às 15h?", "03-09 15:00"),
        ("Boa tarde! Dá pra marcar amanhã às 9h30?", "03-04 09:30"),
        ("Pode ser depois de amanhã às três e meia da tarde?", "03-05 15:30"),
        ("Gostaria de uma reunião na próxima quinta-feira, dia 11, às 14:00.", "03-11 14:00"),
        ("Reunião dia 09/03 as 10 horas, pode ser?", "03-09 10:00"),
        ("Posso passar aí no dia 15 de março ao meio-dia?", "03-15 12:00"),
        ("Vamos marcar para sexta da semana que vem, 11h?", "03-12 11:00"),
        ("consigo falar seg 8/3 14h", "03-08 14:00"),
        ("Podemos ter uma call de 1h na terça às 10?", "03-09 10:00"),
        ("Reunião terça das 14h às 15h?", "03-09 14:00"),
        ("Pode ser terça, dia 9 às 15h?", "03-09 15:00"),
        ("Podemos falar terça às 15h, horário de Lisboa?", "03-09 12:00"),
        ("Podemos falar terça às 15h (horário de Brasília)?", "03-09 15:00"),
        ("Comprei no dia 20/02 e quero a segunda via. Posso ir sexta às 16h?", "03-05 16:00"),
        ("Segunda não posso, mas terça às 10h dá.", "03-09 10:00"),
        ("Não seria possível uma reunião na sexta às 11h?", "03-05 11:00"),
        ("Preciso remarcar a reunião de sexta às 10h para segunda às 14h.", "03-08 14:00"),
        ("Quero orçar 10 cadeiras e marcar uma visita na 6ª feira pelas 10h.", "03-05 10:00"),
        ("Posso ir sexta às três menos um quarto?", "03-05 14:45"),
        ("Posso ir sexta às vinte para o meio-dia?", "03-05 11:40"),
        ("Posso ir sexta às dez para as fotos?", "03-05 10:00"),
        ("Falamos na sexta às 14h aqui dos Açores?", "03-05 12:00"),
        ("Podemos reunir de hoje a oito dias, às nove e dez?", "03-10 09:10"),
        ("Marcamos dia vinte e dois às 9h?", "03-22 09:00"),
        ("Tinha marcado terça às 10h. Dá pra jogar pra quinta dia 11 às 16h?", "03-11 16:00"),
    ],
    "es": [
        ("¿El martes a la 1 del mediodía?", "03-09 13:00"),
        ("¿Puedo ir el martes de mañana, a las 10?", "03-09 10:00"),
        ("¿Podemos hablar el martes a las 3?", "03-09 15:00"),
        ("¿Le viene bien el jueves 11 a las 4 y media, hora de Madrid?", "03-11 12:30"),
        ("¿Quedamos mañana por la mañana a las diez?", "03-04 10:00"),
        ("¿Podría ser mañana a las 9 de la mañana?", "03-04 09:00"),
        ("Quisiera una cita pasado mañana a las cinco menos cuarto.", "03-05 16:45"),
        ("¿Nos vemos el 10 de marzo a la una?", "03-10 13:00"),
        ("Buenas tardes. ¿Una llamada el lunes que viene sobre las 11:15?", "03-08 11:15"),
        ("¿Reunión el 9/3 a las 16.30 h?", "03-09 16:30"),
        ("¿Puedo pasar el viernes a las 10 hora de Colombia?", "03-05 12:00"),
        ("El lunes no puedo. ¿Qué tal el martes a las 10?", "03-09 10:00"),
        ("Hice el pedido el lunes. ¿Podemos hablar el viernes a mediodía?", "03-05 12:00"),
        ("¿Podemos cambiar la cita del viernes a las 10 al lunes a las 12?", "03-08 12:00"),
        ("¿Podemos recorrer la cita del jueves a las 10 para el viernes a las 11?", "03-05 11:00"),
        ("Quiero recorrer la tienda el viernes a las 3.", "03-05 15:00"),
        ("Llego mañana diez para las once a la cita.", "03-04 10:50"),
        ("¿Puedo ir el viernes a las diez para una prueba?", "03-05 10:00"),
        ("Voy el viernes. ¿A las 2 me atienden?", "03-05 14:00"),
    ],
}
NOT_DEFINITE = {
    "en": [
        "Can we meet some time next week?",
        "Could we talk Tuesday afternoon?",
        "Tuesday at 3 or Wednesday at 10 would work.",
        "Can we meet Tuesday at 3 or 4?",
        "Could we meet Tuesday or Wednesday at 3?",
        "Can we meet Tuesday at 3 or Wednesday morning?",
        "I'm free on Tuesday between 2 and 3.",
        "Can we meet on Tuesday after 2pm?",
        "I could do:\n- Monday 10am\n- Tuesday 2pm",
        "Can we meet at 3?",
        "Can we meet before Friday at 5pm?",
        "Could we meet Tuesday from 3pm onwards?",
        "I called on Monday at 10 and would like a meeting.",
        "Our launch is on March 20 at 7pm, so can we meet before that?",
        "Can we meet on Tuesday, March 10 at 3pm?",
        "Can we meet on February 30 at 3pm?",
        "Please cancel our meeting on Friday at 10.",
        "The conference is Friday at 3. When could we meet?",
        "Are you free on Thursday afternoon? I have to collect the kids at 3.15.",
        "I need them by Friday. Can we talk at 3?",
        "Can we meet Friday at 10? Another option would be Monday at 2.",
        "I'm free on Friday from ten to twelve.",
        "Monday at 4 is fine. So is Thursday at 9.",
        "Can we meet Tuesday at 2pm? I could also do 4pm.",
    ],
    "pt": [
        "Podemos marcar semana que vem de manhã?",
        "Pode ser terça ou quarta às 15h.",
        "Tenho disponibilidade na terça das 14h às 17h.",
        "Posso amanhã a partir das 14h.",
        "Podemos conversar amanhã por 2 horas?",
        "Pode ser dia 9 ou 10 às 14h.",
        "Posso ir sexta entre nove e dez.",
        "Podemos marcar terca as 14h? As 16h tambem da.",
        "Podemos marcar terca as 14h? As 16h tambem da certo.",
    ],
    "es": [
        "¿Podemos vernos el martes por la mañana?",
        "¿Una llamada a las 10 de la mañana?",
        "¿Podemos hablar mañana sobre las 3 bicicletas?",
        "Me va bien el jueves de 4 a 6.",
        "Puedo el lunes a las 10 o el martes a las 12.",
    ],
}


@pytest.mark.parametrize(
    ("language", "text", "moment"), [(code, *case) for code, cases in DEFINITE.items() for case in cases]
)
def test_one_definite_time_is_read(language, text, moment):
    assert on_the_shops_clock(asked(language, text)) == moment


@pytest.mark.parametrize(
    ("language", "text"), [(code, text) for code, texts in NOT_DEFINITE.items() for text in texts]
)
def test_vague_several_and_unrelated_times_are_not_definite(language, text):
    assert asked(language, text).moment is None


@pytest.mark.parametrize(
    ("language", "text", "first", "last", "since", "until"),
    [
        ("en", "Can we meet next week, mornings?", "03-08", "03-14", time(6), time(12)),
        ("en", "Could we talk Monday after 2?", "03-08", "03-08", time(14), time.max),
        ("en", "Let's meet in late March", "03-21", "03-31", time.min, time.max),
        ("en", "Any time in the week of March 15 works", "03-15", "03-21", time.min, time.max),
        ("pt", "Podemos marcar semana que vem de manhã?", "03-08", "03-14", time(6), time(12)),
        ("pt", "Posso entre os dias 8 e 12 de março, à tarde", "03-08", "03-12", time(12), time(18)),
        ("pt", "Dá para conversar até sexta?", "03-03", "03-05", time.min, time.max),
        ("es", "Puedo el jueves entre las 4 y las 6", "03-04", "03-04", time(16), time(18)),
        ("es", "¿Nos vemos del 8 al 10 de marzo?", "03-08", "03-10", time.min, time.max),
    ],
)
def test_a_vague_wish_keeps_its_days_and_hours(language, text, first, last, since, until):
    [window] = asked(language, text).wanted

    assert (f"{window.days.first:%m-%d}", f"{window.days.last:%m-%d}") == (first, last)
    assert (window.since, window.until) == (since, until)


@pytest.mark.parametrize(
    ("language", "text", "weekdays"),
    [
        ("en", "Can we meet next week, but not Monday or Friday?", {0, 4}),
        ("en", "Next week is good. I'm away on Tuesday.", {1}),
        ("en", "Let's meet. On Monday, I can't.", {0}),
        ("pt", "Pode ser semana que vem, menos quarta.", {2}),
        ("pt", "Qualquer dia, segunda não.", {0}),
        ("es", "La semana que viene, excepto el jueves.", {3}),
    ],
)
def test_days_can_be_ruled_out(language, text, weekdays):
    assert {day for window in asked(language, text).ruled_out for day in window.days.weekdays} == weekdays


@pytest.mark.parametrize(
    ("language", "text", "minutes"),
    [
        ("en", "Have you got half an hour on Monday?", 30),
        ("en", "Can we meet Friday at 3? It should take 15-20 minutes.", 20),
        ("en", "I'd like a one-hour demo.", 60),
        ("en", "Can we meet Monday from 3 to 3:45?", 45),
        ("pt", "Queria uma reunião de uma hora e meia.", 90),
        ("pt", "Topa uma call de 1h15 amanhã?", 75),
        ("es", "Con media hora me basta.", 30),
        ("en", "We live 20 minutes away. Can we meet? I waited an hour last time.", None),
        ("en", "Can we meet half an hour later?", None),
        ("en", "Can I book a demo of the 30 minute timer?", None),
        ("en", "Can we talk in 2 hours?", None),
        ("en", "Can we meet for 9 hours?", None),
        ("pt", "A reunião pode ser sexta às 2 horas?", None),
        ("es", "Quisiera pedir una hora para el viernes.", None),
    ],
)
def test_only_the_meetings_own_length_is_read(language, text, minutes):
    assert asked(language, text).minutes == minutes


def test_an_hour_with_no_day_takes_that_of_the_journey_and_says_that_it_is_unsure():
    request = asked("en", "My train gets in at 13:50 on Friday. Could we meet at 3?")

    assert on_the_shops_clock(request) == "03-05 15:00"
    assert request.wanted[0].days.unsure


def test_my_time_falls_back_on_the_date_header_and_says_that_it_guessed():
    request = asked("en", "Can we talk Tuesday at 3, my time?", "2027-03-03T10:00:00+01:00")

    assert request.moment == datetime(2027, 3, 9, 14, tzinfo=UTC)
    assert (request.zone, request.zone_guessed) == ("+01:00", True)


def test_a_time_with_no_zone_is_the_shops_wherever_the_mail_comes_from():
    request = asked("en", "Can we talk Tuesday at 3?", "2027-03-03T10:00:00+01:00")

    assert on_the_shops_clock(request) == "03-09 15:00"


@pytest.mark.parametrize(
    ("text", "written", "moment"),
    [
        ("Meet on 4/5 at 10?", "2027-03-03T10:00:00-05:00", "04-05 10:00"),
        ("Meet on 4/5 at 10?", "2027-03-03T10:00:00+00:00", "05-04 10:00"),
        ("Meet on Tuesday 4/5 at 10?", "2027-03-03T10:00:00-05:00", "05-04 10:00"),
        ("Meet on 3/9 at 10?", "2027-03-03T10:00:00+00:00", "03-09 10:00"),
        ("Meet on 09/03 at 10?", "2027-03-03T10:00:00-05:00", "03-09 10:00"),
    ],
)
def test_the_order_of_day_and_month_goes_by_weekday_then_nearness_then_origin(text, written, moment):
    assert on_the_shops_clock(asked("en", text, written)) == moment


def test_a_date_without_a_year_can_be_in_the_next():
    assert asked("pt", "Reunião dia 5/1 às 10h?", "2026-12-28T10:00:00-03:00").moment.year == 2027


@pytest.mark.parametrize(
    ("language", "text", "verb"),
    [
        ("en", "I have to cancel, sorry.", "cancel"),
        ("en", "Please cancel my order. Can we talk about it?", None),
        ("en", "Can we meet to change the battery?", None),
        ("pt", "Preciso desmarcar nossa reunião.", "cancel"),
        ("pt", "Afinal não posso ir, anulem a reunião.", "cancel"),
        ("pt", "Por favor, não desmarquem a reunião.", None),
        ("es", "Al final no puedo ir el viernes, anuladme la cita por favor.", "cancel"),
        ("es", "Cancéleme la cita del martes.", "cancel"),
        ("es", "No me anulen la cita, por favor.", None),
        ("pt", "Quero trocar o teclado, posso passar aí?", None),
        ("es", "¿Podemos aplazar la reunión?", "move"),
    ],
)
def test_only_a_meeting_is_moved_or_cancelled(language, text, verb):
    assert asked(language, text).verb == verb


def vocabulary(language):
    data = languages.words("times", language)
    tables = [data["words"], *data["values"].values()]
    figures = [
        "0",
        "3",
        "15",
        "31",
        "99",
        "9/3",
        "31/02/2027",
        "23:59",
        "0000-00-00",
        "UTC-14",
        ",",
        ".",
        "-",
    ]
    return st.one_of(
        st.sampled_from([phrase for table in tables for phrases in table.values() for phrase in phrases]),
        st.sampled_from(figures),
        st.text(max_size=3),
    )


@pytest.mark.parametrize("language", languages.CODES)
@settings(max_examples=100)
@given(st.data())
def test_no_jumble_of_time_words_breaks_the_reading(language, data):
    request = asked(language, " ".join(data.draw(st.lists(vocabulary(language), max_size=12))))

    assert request.moment is None or request.moment.tzinfo is UTC
