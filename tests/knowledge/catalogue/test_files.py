import io
import zipfile
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knowledge.catalogue.files import sheets
from knowledge.catalogue.files.entries import read
from knowledge.catalogue.files.problems import CatalogueError


def rows(content, **options):
    content = content.encode() if isinstance(content, str) else content
    return [tuple(entry.as_json().values()) for entry in read(content, **options).entries]


def workbook(*lines, formats=()):
    book = openpyxl.Workbook()
    for line in lines:
        book.active.append(line)
    for cell, number_format in formats:
        book.active[cell].number_format = number_format
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def test_utf8_whose_only_odd_sign_is_the_euro_is_not_taken_for_another_encoding():
    assert rows("sku,name,price,stock\nA,Voucher €5,€5.00,3".encode()) == [("A", "Voucher €5", "5.00", 3)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", [";", "\t", "|"])
def test_an_erp_report_reads_like_a_clean_file(encoding, separator):
    text = (
        "Relatório de preços, março\r\n\r\nCódigo;Descrição;Preço de Custo;Preço de Venda (R$);Estoque\r\n"
        'FERRAGENS;;;;\r\n007;Pá de aço 12";800,00;R$ 1.299,90;1.200\r\n;;;;\r\n008;Lixa;1,00;2,5;\r\n'
        "Total;;801,00;1.302,40;1.200\r\n"
    )
    assert rows(text.replace(";", separator).encode(encoding)) == [
        ("007", 'Pá de aço 12"', "1299.90", 1200),
        ("008", "Lixa", "2.50", None),
    ]


@pytest.mark.parametrize(
    ("prices", "expected"),
    [
        (["1,299.90", "1,299"], ["1299.90", "1299.00"]),
        (["1.299", "12,50 €"], ["1299.00", "12.50"]),
        (["R$ 1.299", "R$ 15"], ["1299.00", "15.00"]),
        (["1\u00a0299,90", "1'299.90"], ["1299.90", "1299.90"]),
        (["12,5000", "3,0000"], ["12.50", "3.00"]),
    ],
)
def test_a_column_decides_its_number_format(prices, expected):
    text = "Referencia;Producto;Precio\n" + "".join(f"A{n};Taza;{price}\n" for n, price in enumerate(prices))
    assert [row[2] for row in rows(text)] == expected


def test_an_ambiguous_price_is_refused_until_the_mark_is_given():
    text = "sku,name,price\nA,Sofa,1.299\n"
    with pytest.raises(CatalogueError, match=r"Row 2, column 3 \(price\): “1.299” is ambiguous"):
        rows(text)
    assert rows(text, decimal_mark=",") == [("A", "Sofa", "1299.00", None)]


@pytest.mark.parametrize(
    ("stock", "expected"),
    [("", None), ("n/a", None), ("Esgotado", 0), ("-3", 0), ("12 un", 12), ("4,000", 4)],
)
def test_stock_is_a_count_or_unknown(stock, expected):
    assert rows(f"sku;name;price;stock\nA;Mug;9,90;{stock}\n")[0][3] == expected


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("B,Mug,,1", r"Row 3, column 3 \(price\): The price is missing"),
        ("B,Mug,ask us,1", "Row 3, column 3 .* is not a number"),
        ("B,Mug,-4,1", "Row 3, column 3 .* negative"),
        ("B,Mug,4,lots", r"Row 3, column 4 \(stock\)"),
        (",Mug,4,1", "Row 3, column 1 .* SKU is missing"),
        ("A,Cup,4,1", "Row 3, column 1 .* also in row 2"),
        ("B,Mug,4,50,1", "Row 3: It has more cells"),
        ("7.89123E+12,Mug,4,1", "Row 3, column 1 .* shortened"),
    ],
)
def test_a_wrong_row_is_named(line, message):
    with pytest.raises(CatalogueError, match=message):
        rows(f"sku,name,price,stock\nA,Jug,2.50,1\n{line}\n")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no products"),
        (b"sku,name,cost\nA,Mug,1", "no price column"),
        (b"sku,name,price USD,price EUR\nA,Mug,1,2", "could both be meant"),
        (b"\xd0\xcf\x11\xe0", "old .xls"),
        (b"PK\x03\x04 cut short", "damaged"),
    ],
)
def test_an_unusable_file_says_why(content, message):
    with pytest.raises(CatalogueError, match=message):
        rows(content)


def test_a_workbook_keeps_leading_zeros_and_exact_prices():
    lines = [["Price list"], [], ["Item", "Description", "Price", "Qty"], [42, "Mug", 0.1 + 0.2, 3.0]]
    assert rows(workbook(*lines, formats=[("A4", "00000")])) == [("00042", "Mug", "0.30", 3)]


def test_shopify_variants_are_products():
    assert rows(
        "Handle,Title,Body (HTML),Option1 Name,Option1 Value,Variant SKU,Variant Inventory Tracker,"
        "Variant Inventory Qty,Variant Price,Variant Compare At Price,Image Src,Status\n"
        'tee,Tee,"<p>Soft,\nwarm</p>",Size,S,TEE-S,shopify,4,19.00,25.00,a.jpg,active\n'
        "tee,,,,M,,shopify,0,21.00,,,\ntee,,,,,,,,,,b.jpg,\n"
        "cap,Cap,,Title,Default Title,CAP,,0,9.00,,,active\n"
    ) == [("TEE-S", "Tee - S", "19.00", 4), ("tee-m", "Tee - M", "21.00", 0), ("CAP", "Cap", "9.00", None)]


def test_woocommerce_variations_use_a_sale_price_only_while_it_lasts():
    assert rows(
        "ID,Type,SKU,Name,Published,Description,Date sale price starts,Date sale price ends,In stock?,Stock,"
        "Low stock amount,Sale price,Regular price,Parent,Attribute 1 value(s)\n"
        '1,variable,HOOD,Hoodie,1,Warm,,,1,,,,,,"Red, Blue"\n'
        "2,variation,HOOD-R,Hoodie - Red,1,,,,1,5,2,40,45,HOOD,Red\n"
        "3,variation,,Hoodie,1,,,2020-01-31 23:59:59,0,,,40,45,id:1,Blue\n"
        "4,simple,BELT,Belt &amp; buckle,1,,,,1,,,,12,,\n"
    ) == [
        ("HOOD-R", "Hoodie - Red", "40.00", 5),
        ("id-3", "Hoodie - Blue", "45.00", 0),
        ("BELT", "Belt & buckle", "12.00", None),
    ]


def test_too_many_rows_are_refused():
    with pytest.raises(CatalogueError, match="more than 500,000 rows"):
        rows(b"sku,name,price\n" + b"A,Mug,1\n" * (sheets.ROW_LIMIT + 100))


def test_a_zip_bomb_is_refused_unopened():
    with zipfile.ZipFile(bomb := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 30 * 2**20)
    with pytest.raises(CatalogueError, match="unpacks to 30 MB"):
        rows(bomb.getvalue())


CELLS = st.text('0123456789.,;"-\n\r\0 eER$²(', max_size=8) | st.text(max_size=5)
TABLES = st.lists(st.lists(CELLS, max_size=5).map(",".join), max_size=4).map("\n".join)
HEADERS = ["sku,name,price,stock", "Handle,Title,Variant SKU,Variant Price", "Type,SKU,Name,Price,Parent"]
WORKBOOK = workbook(["sku", "name", "price"], ["A", "Mug", 1])


@settings(max_examples=400)
@given(
    st.binary(max_size=200)
    | st.builds(lambda header, table: f"{header}\n{table}".encode(), st.sampled_from(HEADERS), TABLES)
    | st.builds(
        lambda at, junk: WORKBOOK[:at] + junk + WORKBOOK[at + len(junk) :], st.integers(0, 5000), st.binary()
    )
)
def test_no_bytes_crash_the_reader(content):
    with suppress(CatalogueError):
        assert all(entry.sku and entry.name and entry.price >= 0 for entry in read(content).entries)
