import io
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knowledge.documents import reading
from knowledge.documents.reading import UnreadableDocument, read
from knowledge.documents.splitting import split
from tests.documents import pdf, word_file

TEXTS = [
    "# Devolução\n\nO prazo é de 7 dias úteis, e a troca não tem custo.",
    "# Envíos\n\n¿Cuánto tarda? Mañana llega a España por 5 €.",
    "# Café\n\nIt’s £5 – “no more”.",
]


def sentences(text):
    return [(piece.headings, sentence["text"]) for piece in split(text) for sentence in piece.sentences]


@pytest.mark.parametrize("text", TEXTS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_text_reads_the_same_in_any_usual_encoding(text, encoding):
    assert read(text.replace("\n", "\r\n").encode(encoding), "a.MD") == text


def test_utf8_whose_only_odd_sign_is_the_euro_is_not_taken_for_another_encoding():
    text = "Delivery costs €5.95."
    assert read(text.encode(), "a.md") == text


def test_front_matter_is_not_content():
    assert (
        read(b"---\ntitle: Returns\ntags:\n  - shop\n---\nYou have 30 days.", "a.md") == "You have 30 days."
    )


def test_a_web_page_loses_its_menus_and_keeps_its_structure():
    page = """<html><head><title>Shop</title><style>p {}</style></head><body><nav>Home Cart</nav>
    <h1>Frete</h1><p>Grátis acima de <s>R$ 300</s> <b>R$ 200</b>.</p><script>track()</script>
    <table><tr><td>Região</td><td>Prazo</td></tr><tr><td>Sul</td><td>3 dias</td></tr></table>
    <details><summary>Posso retirar?</summary>Sim, na loja.</details></body></html>"""
    assert sentences(read(page.encode("cp1252"), "frete.html")) == [
        (("Frete",), "Grátis acima de R$ 200."),
        (("Frete",), "Sul – prazo: 3 dias."),
        (("Frete", "Posso retirar?"), "Posso retirar? Sim, na loja."),
    ]


def test_a_word_file_keeps_headings_and_tables():
    content = word_file("Envíos", "Salen en 24 horas.", [("Zona", "Precio"), ("Baleares", "12 €")])
    assert sentences(read(content, "envios.docx")) == [
        (("Envíos",), "Salen en 24 horas."),
        (("Envíos",), "Baleares – precio: 12 €."),
    ]


def test_a_pdf_gets_its_headings_and_sentences_back():
    lines = [
        "Garantia",
        "Todos os móveis têm garantia de dois anos contra defeitos de fabricação, contados da",
        "data de entrega.",
        "Devolução",
        "O prazo é de 7 dias.",
    ]
    assert sentences(read(pdf(lines), "misnamed.txt")) == [
        (("Garantia",), f"{lines[1]} {lines[2]}"),
        (("Garantia", "Devolução"), "O prazo é de 7 dias."),
    ]


def test_a_pdf_that_only_forbids_editing_is_read():
    assert read(pdf(["Open daily."], password=""), "a.pdf") == "Open daily."


@pytest.mark.parametrize(
    ("content", "name", "reason"),
    [
        (pdf([]), "a.pdf", "scanned"),
        (pdf(["Secret"], password="x"), "a.pdf", "locked"),
        (b"%PDF-1.7 and no more", "a.pdf", "damaged"),
        (reading.OLD_OFFICE + bytes(100), "a.docx", "locked"),
        (b"PK nonsense", "a.docx", "damaged"),
        (b" \n", "a.md", "no text"),
        (b"", "a.txt", "no text"),
        (bytes(range(256)) * 20, "a.txt", "not text"),
        (b"{}", "a.json", "Only Markdown"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_says_why(content, name, reason):
    with pytest.raises(UnreadableDocument, match=reason):
        read(content, name)


def test_the_size_limit_counts_what_a_file_unpacks_to():
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", bytes(reading.LIMIT_BYTES + 1))
    for content, name in [(packed.getvalue(), "a.docx"), (bytes(reading.LIMIT_BYTES + 1), "a.txt")]:
        with pytest.raises(UnreadableDocument, match="limit of 50 MB"):
            read(content, name)


@settings(max_examples=150)
@given(st.binary(max_size=300), st.sampled_from(sorted(reading.READERS)))
def test_no_bytes_crash_a_reader(content, suffix):
    with suppress(UnreadableDocument):
        assert read(content, f"a{suffix}").strip()
