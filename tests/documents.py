"""Documents for tests, and files as word processors save them."""

import io

import docx
from django.utils.module_loading import import_string
from django_q.models import OrmQ
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from knowledge.documents import index, store
from knowledge.models import Document, SearchIndex

DELIVERY = """# Delivery

## Charges

| Region | Time | Charge |
| --- | --- | --- |
| Scotland | 4 days | £9 |
| Cornwall | 2 days | £5 |

## Collection

You can collect your order from the bakery. Bring the order number. We keep it for **3 days**.
"""
RETURNS = """# Returns

## Refunds

Refunds reach your card within 14 days. After that, write to us. Cakes are packed in paper.
"""


def indexed(**texts):
    for name, text in texts.items():
        Document.objects.update_or_create(name=f"{name}.md", defaults={"text": text})
    return index.update()


def stored_texts(kind="sentences"):
    with store.opened(SearchIndex.objects.get(active=True), kind) as vectors:
        return vectors.get()["documents"]


def run_queued_tasks():
    queued = list(OrmQ.objects.order_by("pk"))
    OrmQ.objects.all().delete()
    for task in queued:
        import_string(task.func())()
    return len(queued)


def pdf(lines, password=None):
    writer = PdfWriter()
    page = writer.add_blank_page(595, 842)
    font = {
        "/Type": "/Font",
        "/Subtype": "/Type1",
        "/BaseFont": "/Helvetica",
        "/Encoding": "/WinAnsiEncoding",
    }
    fonts = {NameObject("/F1"): DictionaryObject({NameObject(k): NameObject(v) for k, v in font.items()})}
    page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): DictionaryObject(fonts)})
    stream = DecodedStreamObject()
    shown = "".join(f"({line}) Tj T* " for line in lines)
    stream.set_data(f"BT /F1 11 Tf 14 TL 50 800 Td {shown}ET".encode("cp1252"))
    page.replace_contents(stream)
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-256")
    writer.write(file := io.BytesIO())
    return file.getvalue()


def word_file(heading, paragraph, rows=()):
    document = docx.Document()
    document.add_heading(heading)
    document.add_paragraph(paragraph)
    if rows:
        table = document.add_table(0, len(rows[0]))
        for row in rows:
            for cell, text in zip(table.add_row().cells, row, strict=True):
                cell.text = text
    document.save(file := io.BytesIO())
    return file.getvalue()
