"""Three small shops, each with its catalogue in another language, and customers in all three."""

import random

import pytest

from knowledge import languages
from knowledge.catalogue import lexicon
from knowledge.catalogue.aliases import learn_alias
from knowledge.catalogue.choosing import rows_of
from knowledge.catalogue.importing import import_bytes
from knowledge.catalogue.marking import WORDS_MARKED, mark
from knowledge.catalogue.matching import mentions
from knowledge.catalogue.parsing import Parsed, words_of
from knowledge.catalogue.request import Request
from knowledge.catalogue.scorer import scorers
from knowledge.catalogue.search import find_products, suggest
from knowledge.catalogue.senses import space
from knowledge.models import LearntAlias, Product, Shop

SHOPS = {
    "pt": """MAR-27;Martelo de Unha 27mm Cabo Madeira
FUR-650;Furadeira de Impacto 650W 220V
BRO-6;Broca p/ Concreto 6mm
BRO-8;Broca p/ Concreto 8mm
PAR-440;PARAF CHIPBOARD 4,0X40 CX C/ 100
TIN-18B;Tinta Acrílica Fosca Branca 18L
TIN-36B;Tinta Acrílica Fosca Branca 3,6L
TIN-36A;Tinta Acrílica Fosca Azul 3,6L
ROL-23;Rolo de Lã p/ Pintura 23cm
LUV-M;LUVA NITRILICA PTA M
LUV-G;LUVA NITRILICA PTA G
ESC-6;Escada Alumínio 6 Degraus
MAN-15;Mangueira de Jardim 15m
MAN-30;Mangueira de Jardim 30m
CIM-50;Cimento CP II 50kg
LAM-9;Lâmpada LED 9W Bivolt
TOR-12;Torneira de Jardim 1/2"
00417;Trena 5m""",
    "en": """COF-250;Ground Coffee Colombia 250g
COF-1K;Coffee Beans Colombia 1kg
GRI-1;Manual Coffee Grinder
KET-1;Electric Kettle 1.7L Stainless Steel
MUG-W;Ceramic Mug 350ml White
MUG-K;Ceramic Mug 350ml Black
PAN-24;Non-Stick Frying Pan 24cm
PAN-28;Non-Stick Frying Pan 28cm
KNI-20;Chef's Knife 20cm
SHA-1;Knife Sharpener
TEA-G;Green Tea, 20 bags
FIL-V2;Paper Filters for V60 (100 pack)
BRD-1;Bamboo Chopping Board
OIL-5;Extra Virgin Olive Oil 500ml
COL-1;Mandoline Slicer
APR-1;Linen Apron - Navy""",
    "es": """PIE-3;Pienso Perro Adulto Pollo 3kg
PIE-12;Pienso Perro Adulto Pollo 12kg
PIE-G;Pienso Gato Salmón 2kg
ARE-10;Arena Aglomerante para Gatos 10L
COL-R;Collar Nylon Rojo Talla M
COL-A;Collar Nylon Azul Talla M
COR-5;Correa Extensible 5m
CAM-L;Cama para Perro Grande
CHA-1;Champú para Perros 250ml
RAS-1;Rascador Torre 120cm
ACU-60;Acuario 60L con Filtro
COM-1;Comedero Acero Inoxidable
BOZ-1;Bozal Ajustable
PEL-1;Pelota de Goma""",
}

# A tuple of SKUs is a choice, "~" marks the nearest, and "none" is something that is not carried.
CASES = {
    "pt": [
        ("Preciso de 3 martelos e duas furadeiras.", {"MAR-27": 3, "FUR-650": 2}),
        ("How much is a dozen 8 mm drill bits?", {"BRO-8": 12}),
        ("Do you sell drills?", {"FUR-650": None}),
        ("Quisiera 4 botes de pintura blanca de 18 litros y un rodillo.", {"TIN-18B": 4, "ROL-23": 1}),
        ("Quanto custa a tinta branca?", {("TIN-18B", "TIN-36B"): None}),
        ("Tem tinta vermelha de 18L?", {("~", "TIN-18B"): None}),
        (
            "Please quote:\n- 10x LED bulbs\n- garden hose 30 m x 2\n- cement: 20",
            {"LAM-9": 10, "MAN-30": 2, "CIM-50": 20},
        ),
        ("Quero mangueiras: 2 de 15m e 3 de 30 metros", {"MAN-15": 2, "MAN-30": 3}),
        ("I need twenty-five pairs of black nitrile gloves, size large.", {"LUV-G": 25}),
        ("Necesito 5 cajas de tornillos", {"PAR-440": 5}),
        ("Me vê 6 do bro-6 e 2 do código 00417", {"BRO-6": 6, "00417": 2}),
        ("Vocês têm furadera? Preciso de 4 unidades até dia 15.", {"FUR-650": 4}),
        ("Já tenho a furadeira, só preciso de 2 brocas de 6mm.", {"BRO-6": 2}),
        ("I'd like a ladder. No need for a hammer.", {"ESC-6": None}),
        ("Vocês vendem motosserra?", {"none": None}),
        ("I need white paint, the big tin, and two rollers", {"TIN-18B": None, "ROL-23": 2}),
        ("Quanto ficam 20 lâmpadas? Se levar 50 tem desconto?", {"LAM-9": 20}),
        ("Martelo: 15 un. Trena: 10 un.", {"MAR-27": 15, "00417": 10}),
        ("We are hiring 8 people and each needs a hammer.", {"MAR-27": 8}),
        ("Quero meia dúzia de trenas de cinco metros", {"00417": 6}),
        ("Orçamento para 200 kg de cimento", {"CIM-50": 4}),
        ("em vez de 10 vão ser 14 lâmpadas", {"LAM-9": 14}),
        ("Preciso de um martelo; a escada não precisa.", {"MAR-27": 1}),
        ("What is your price on half a dozen hammers?", {"MAR-27": 6}),
        ("Preciso de dezasseis martelos e seiscentas lâmpadas.", {"MAR-27": 16, "LAM-9": 600}),
        ("Queria martelos e trenas. Dos primeiros, oito; das segundas, três.", {"MAR-27": 8, "00417": 3}),
        ("Quero 4 martelos. Ah, melhor 6.", {"MAR-27": 6}),
        ("Tem trena? Umas 30 dariam.\nJoana (11) 98877-6655", {"00417": 30}),
        ("Martelo ........ 20\nEscada\t5", {"MAR-27": 20, "ESC-6": 5}),
        ("Preciso de um par de martelos e um par de luvas G", {"MAR-27": 2, "LUV-G": 1}),
        ("Luvas: 10 M e 8 G", {"LUV-M": 10, "LUV-G": 8}),
        ("I need white paint, three of the 18 litre tubs.", {"TIN-18B": 3}),
        ("Quero tinta branca, 2 de 3,6L", {"TIN-36B": 2}),
        ("Gostei do cimento. Manda 150 kg.", {"CIM-50": 3}),
        ("Aceitam cartão de crédito? Queria 2 torneiras de 1/2.", {"TOR-12": 2}),
    ],
    "en": [
        ("Quanto custa o moedor de café?", {"GRI-1": None}),
        ("Queria 3 pacotes de café moído.", {"COF-250": 3}),
        ("¿Tienen café en grano? Serían 8 bolsas.", {"COF-1K": 8}),
        ("How much is your coffee?", {("COF-1K", "COF-250"): None}),
        ("We need 24 mugs, 12 white and 12 black", {"MUG-W": 12, "MUG-K": 12}),
        ("Necesito dos sartenes de 28 cm y un cuchillo.", {"PAN-28": 2, "KNI-20": 1}),
        ("Do you have a 32 cm frying pan?", {("~", "PAN-24", "PAN-28"): None}),
        ("Gostaria de 10 canecas pretas e 10 aventais", {"MUG-K": 10, "APR-1": 10}),
        ("I need filters for my V60, 3 packs please", {"FIL-V2": 3}),
        ("Price for the kettel and the choping board? Two of each.", {"KET-1": 2, "BRD-1": 2}),
        ("Do you sell espresso machines?", {"none": None}),
        ("I bought a knife from you last year. Do you have a sharpener?", {"SHA-1": None}),
        ("Vocês têm azeite de meio litro? Quero 6 garrafas.", {"OIL-5": 6}),
        ("¿Cuánto cuesta la mandolina?", {"COL-1": None}),
        ("Can I get 5 boxes of green tea by 3 pm on 12/03?", {"TEA-G": 5}),
        ("Do you carry kettle descaler?", {"none": None}),
        ("Quero 2 frigideiras, a maior.", {"PAN-28": 2}),
        ("Could I have a couple of the smaller frying pans?", {"PAN-24": 2}),
        ("Item 1  Linen apron  qty 5\nItem 2  Knife sharpener  qty 2", {"APR-1": 5, "SHA-1": 2}),
        ("Quince delantales y otros tantos cuchillos, por favor.", {"APR-1": 15, "KNI-20": 15}),
        ("We have 14 cooks and need an apron for each.", {"APR-1": 14}),
        ("We have 3 kettles that broke. Do you have aprons?", {"APR-1": None}),
        ("Hi! Is the bamboo board still available? I'd love three.", {"BRD-1": 3}),
        ("aprons x4, white mugs (6), kettle - 2 pcs", {"APR-1": 4, "MUG-W": 6, "KET-1": 2}),
        ("Precisamos de 30 (trinta) aventais de linho", {"APR-1": 30}),
        ("I want the black mug, not the white one. 9 please.", {"MUG-K": 9}),
        ("Quanto sai o kit com 2 aventais + 1 chaleira?", {"APR-1": 2, "KET-1": 1}),
        ("Apron\nQuantity: 12", {"APR-1": 12}),
        ("We need a kettle and an apron for each of our 12 new cafés.", {"KET-1": 12, "APR-1": 12}),
        ("We run a hotel (14 rooms). For each room we need two white mugs.", {"MUG-W": 28}),
        ("Tenemos 18 habitaciones y necesitamos un hervidor por habitación.", {"KET-1": 18}),
        ("We have 3 shops. I need 10 aprons, and what is the price for each?", {"APR-1": 10}),
        ("Could you quote aprons for our 8 cooks?", {"APR-1": 8}),
        ("Quería 20 tazas, mitad blancas y mitad negras.", {"MUG-W": 10, "MUG-K": 10}),
        ("Do you have an 11 inch frying pan?", {"PAN-28": None}),
        ("green tea - 12 boxes\naprons - 4", {"TEA-G": 12, "APR-1": 4}),
        ("Quero uma panela de 24 cm", {"PAN-24": 1}),
        ("We need aprons and kettles. Six of the former and two of the latter.", {"APR-1": 6, "KET-1": 2}),
        ("Could you give me a price on three of the linen aprons?", {"APR-1": 3}),
        ("Do you sell knives?", {"KNI-20": None}),
        ("The kettle and the grinder, two of each.", {"KET-1": 2, "GRI-1": 2}),
        ("Twenty mugs, half white half black.", {"MUG-W": 10, "MUG-K": 10}),
        ("Need 12 mugs in black and the grinder", {"MUG-K": 12, "GRI-1": None}),
    ],
    "es": [
        ("I'd like 2 bags of dog food, the 12 kg one.", {"PIE-12": 2}),
        ("Vocês têm ração para gato?", {"PIE-G": None}),
        ("How much is cat litter? I'd take four.", {"ARE-10": 4}),
        ("Quero uma coleira vermelha e uma guia.", {"COL-R": 1, "COR-5": 1}),
        ("¿Precio del collar?", {("COL-A", "COL-R"): None}),
        ("My dog needs a new bed. What do you charge for one?", {"CAM-L": 1}),
        ("Do you stock fish tanks?", {"ACU-60": None}),
        ("Busco una jaula para mi loro", {"none": 1}),
        ("Queria duas bolinhas de borracha", {"PEL-1": 2}),
        ("Need 3 rubber balls and 1 dog shampoo", {"PEL-1": 3, "CHA-1": 1}),
        ("Do you have a scratching post in stock?", {"RAS-1": None}),
        ("Tenho dois gatos e queria um comedouro de inox", {"COM-1": 1}),
        ("Do you sell rabbit food?", {("~", "PIE-12", "PIE-3", "PIE-G"): None}),
    ],
}


def open_shop(language):
    Shop.objects.create(name="Shop", address="shop@example.com", language=language)
    rows = "".join(f"{line};10\n" for line in SHOPS[language].splitlines())
    import_bytes(f"sku;name;price\n{rows}".encode())


def read(text, **options):
    def key(mention):
        skus = sorted(product.sku for product in mention.products)
        if not skus:
            return "none"
        return ("~", *skus) if not mention.fits else skus[0] if len(skus) == 1 else tuple(skus)

    return {key(mention): mention.quantity for mention in mentions(text, **options)}


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [(language, *case) for language, cases in CASES.items() for case in cases],
)
def test_a_mail_is_read_as_products_and_quantities(db, language, text, expected):
    open_shop(language)
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "quoted", "expected"),
    [
        ("And 5 of those?", ["MUG-W"], {"MUG-W": 5}),
        ("Actually, make it 8.", ["MUG-W"], {"MUG-W": 8}),
        ("Pode mudar para 20 unidades?", ["MUG-W"], {"MUG-W": 20}),
        ("What about 6 in black?", ["MUG-W"], {"MUG-K": 6}),
        ("I'll take 4 mugs then.", ["MUG-W"], {"MUG-W": 4}),
        ("3 of each, please", ["MUG-W", "APR-1"], {"MUG-W": 3, "APR-1": 3}),
        ("The 28 cm one, two of them.", ["PAN-24", "PAN-28"], {"PAN-28": 2}),
        ("And 5 of those?", ["MUG-W", "APR-1"], {("APR-1", "MUG-W"): 5}),
    ],
)
def test_a_follow_up_builds_on_what_was_quoted(db, text, quoted, expected):
    open_shop("en")
    assert read(text, earlier=[Product.objects.get(sku=sku) for sku in quoted]) == expected


@pytest.mark.parametrize(
    ("rows", "text", "expected"),
    [
        ("A;Lâmp. Farol H4\nB;Lâmp. Farol H7", "Two H7 bulbs please", {"B": 2}),
        ("A;Extensão 3m 3 Tom.\nB;Extensão 10m 3 Tom.", "Quero uma extensão de 3 metros", {"A": 1}),
        ("A;Espelho 120x90cm\nB;Espelho 200x120cm", "I need a 2 metre mirror", {"B": None}),
        ("A;Quadro Branco P;lousa\nB;Quadro Branco G", "¿Tienen pizarras?", {("A", "B"): None}),
        ("A;Presunto Ibérico\nB;Presunto Serrano", "How much is Iberian ham?", {"A": None}),
        ("A;Air Freshener Lavender\nB;Napkins Paper White", "Quero 2 odorizadores", {"A": 2}),
        ("A;Pastilha de Freio Diant.\nB;Pastilha de Freio Tras.", "How much are front pads?", {"A": None}),
        (
            "A;Polo Navy M\nB;Polo Navy L\nC;Polo White L",
            "I need 3 navy polos in M and 2 in large",
            {"A": 3, "B": 2},
        ),
        ("A;Bota 42\nB;Bota 43", "How much are size 43 boots?", {"B": None}),
        ("A;Bota 42\nB;Bota 43", "Quero botas, 3 pares do 42 e 2 do 43", {"A": 3, "B": 2}),
        ("A;Fence Panel 6ft x 6ft\nB;Fence Panel 6ft x 4ft", "I need 5 of the 6x6 panels", {"A": 5}),
        ("A;Quadro 90x60cm\nB;Quadro 120x90cm", "Quero dois quadros de 120 por 90", {"B": 2}),
        ("A;Polo Navy M\nB;Polo Navy L", "I need 20 polos, size M.", {"A": 20}),
        (
            "A;Mirror hanging kit (hooks, wire)\nB;Pump",
            "Necesito 4 kits para colgar espejos y una bomba.",
            {"A": 4, "B": 1},
        ),
        (
            "A;Spade\nB;Rake\nC;Large wheelbarrow",
            "I have a shed, two forks and a large wheelbarrow. How much is a rake?",
            {"B": None},
        ),
        ("A;Mower\nB;Rake", "How much is the mower? The lawn is about 200 square metres.", {"A": None}),
        ("A;Agenda Diária\nB;Caneta", "Have you any diaries left for 2031?", {"A": None}),
        ("A;Lixa 120\nB;Verniz 1L", "Quanto custa o verniz? Lixa eu já tenho.", {"B": None}),
        ("A;Navalha de Barbeiro\nB;Pente", "¿Precio de dos navajas de barbero?", {"A": 2}),
        ("A;Suporte para Notebook\nB;Luminária", "Do you sell laptops?", {"none": None}),
        ("A;Bamboo Canes Pk10\nB;Rake", "I need 30 bamboo canes", {"A": 3}),
        ("A;Bamboo Canes Pk10\nB;Rake", "I need 30 packs of bamboo canes", {"A": 30}),
        ("A;Azulejo Azul 14x14 (un)\nB;Pente", "Preciso de 450 azulejos azuis", {"A": 450}),
        ("A;Furador 2 Furos\nB;Pente", "How much is a two-hole punch?", {"A": None}),
        ("A;Nozes com Casca kg\nB;Pente", "Qual o preço de 2 quilos de nozes?", {"A": 2}),
        ("A;Açúcar Mascavo 1kg\nB;Pente", "Quanto fica 20 quilos de açúcar mascavo?", {"A": 20}),
        ("A;Espeto Simples 85cm\nB;Espeto Duplo 85cm", "Quero 30 espetos simples de 85 cm", {"A": 30}),
        ("A;Micro-ondas s/ grill\nB;Micro-ondas c/ grill", "Quero um micro-ondas com grill", {"B": 1}),
        ("A;Lâmpada H4\nB;Lâmpada H7", "The H4 bulbs were the wrong ones. I need two H7.", {"B": 2}),
        ("A;Espelho Redondo\nB;Pente", "How much is the round mirror? I'd take a pair.", {"A": 2}),
        ("A;Luvas Nitrilo Cx. 100\nB;Pente", "Quero 3 luvas de nitrilo", {"A": 3}),
    ],
)
def test_terse_names_are_told_apart(shop, rows, text, expected):
    import_bytes(("price;sku;name;aliases\n10;" + rows.replace("\n", "\n10;")).encode())
    assert read(text) == expected


def test_the_word_lists_agree_on_their_keys():
    tables = [languages.words("glossary", code) for code in languages.CODES]
    keys = [{f"{family}.{name}" for family in table for name in table[family]} for table in tables]
    listed = lexicon.things_listed("paired") | lexicon.things_listed("flavours")
    assert all(own == keys[0] for own in keys)
    assert listed.union(lexicon.kinds(), *lexicon.kinds().values()) <= keys[0]


def test_the_scorers_were_fitted_on_todays_signs(db):
    open_shop("en")
    mail = Request(Parsed("I need a kettle", "en")).candidates
    for stage, fitted in scorers().items():
        _fits, rows = rows_of(mail.places[0], mail, stage)
        assert sorted({name for row in rows for name in row}) == fitted.names


def test_every_glossary_entry_has_a_sense():
    table = languages.words("glossary", "en")
    assert space().rows.keys() == {f"{family}.{name}" for family in table for name in table[family]}


def test_the_marker_tells_what_is_wanted_from_what_is_only_mentioned(db):
    open_shop("en")
    parsed = Parsed("My 2 sisters gave me a kettle last year. Could you price six linen aprons?", "en")
    mark(parsed)
    words = words_of(parsed.body)
    assert [word.token.text for word in words if word.wanted > 0.5] == ["linen", "aprons"]
    assert [word.token.text for word in words if word.counts > 0.5] == ["six"]


def test_a_request_past_the_words_that_are_marked_is_still_found(db):
    open_shop("en")
    assert read("Very soon now. " * (WORDS_MARKED // 2) + "I need 3 aprons.") == {"APR-1": 3}


def test_a_plain_request_takes_one_look_up_and_no_search_by_sense(
    db, monkeypatch, django_assert_max_num_queries
):
    open_shop("en")
    read("I need a kettle")
    monkeypatch.setattr("knowledge.catalogue.meaning.reconsider", None)
    with django_assert_max_num_queries(4):
        assert read("Please quote 2 kettles, 3 aprons and 4 black mugs.") == {
            "KET-1": 2,
            "APR-1": 3,
            "MUG-K": 4,
        }


def test_a_product_is_found_among_hundreds_with_the_same_words(shop):
    rows = "".join(
        f"S{size};Parafuso Sextavado {size}mm;1\nP{size};Prego {size}mm;1\n" for size in range(1, 400)
    )
    import_bytes(f"sku;name;price\n{rows}".encode())
    assert read("Quero 5 parafusos de 377mm e 2 de 398mm") == {"S377": 5, "S398": 2}


def test_the_subject_names_the_product_when_the_text_does_not(db):
    open_shop("en")
    assert read("How much for 7 units?", subject="Linen aprons") == {"APR-1": 7}


def test_a_product_in_a_sentence_about_something_else_is_not_quoted(db):
    open_shop("en")
    aside = "The kettle leaks."
    assert read(f"{aside} How much is an apron?", sentences=[(aside, "aside")]) == {"APR-1": None}


def test_a_learnt_name_helps_a_differently_worded_mail_until_it_is_deleted(db):
    open_shop("en")
    learn_alias("KET-1", "Wasserkocher-Dings", 7)
    import_bytes(b"sku,name,price\nKET-1,Electric Kettle,12\n")
    assert read("Could you send two wasserkocher dings?") == {"KET-1": 2}
    LearntAlias.objects.filter(message_id=7).delete()
    assert "KET-1" not in read("Could you send two xyzzy dings?")


def test_staff_find_the_one_that_fits_or_the_several(db):
    open_shop("pt")
    assert [product.sku for product in find_products("Quantos martelos estão no inventário?")] == ["MAR-27"]
    assert {product.sku for product in find_products("hose")} == {"MAN-15", "MAN-30"}
    assert [product.sku for product in find_products("00417")] == ["00417"]
    assert find_products("saxophone") == []


def test_a_retired_product_is_never_found(db):
    open_shop("pt")
    Product.objects.filter(sku="MAR-27").update(active=False)
    assert find_products("martelo") == find_products("MAR-27") == suggest("marte") == []


def test_the_picker_completes_names_and_skus(db):
    open_shop("pt")
    assert [product.sku for product in suggest("lampa")] == ["LAM-9"]
    assert [product.sku for product in suggest("bro-")] == ["BRO-6", "BRO-8"]


@pytest.mark.parametrize("text", ["", "\0", "x " * 3000, "1" * 500, "de de de 3 x x - (", "²³ ١٢ kg 1/0 l ½"])
def test_odd_text_finds_nothing(db, text):
    open_shop("pt")
    assert not any(mention.products for mention in mentions(text))


def test_jumbled_requests_never_crash_or_count_nothing(db):
    open_shop("en")
    chance, earlier = random.Random(1), list(Product.objects.all()[:2])
    words = " ".join(text for cases in CASES.values() for text, _expected in cases).split(" ")
    for _ in range(80):
        text = " ".join(chance.choices(words, k=14))
        found = mentions(text, earlier=earlier[: chance.randrange(3)], subject=chance.choice(words))
        assert all(mention.phrase and mention.quantity != 0 for mention in found), text
