"""One text, written as each kind of document."""

import io
import json
import zipfile
from email.message import EmailMessage

import docx
import openpyxl
import pysubs2
from reportlab.pdfgen.canvas import Canvas

PARAGRAPHS = [
    "The shepherd led his cattle over the meadow.",
    "A storm shook the caf\xe9 at midnight.",
]


def html(paragraphs):
    marked = (p.replace("cattle", "<b>cat</b>tle<sup>1</sup>") for p in paragraphs)
    head = "<head><title>Dog</title><style>p {color: black}</style></head>"
    return (
        f"<html>{head}<body><script>let fish</script><p>{'</p><p>'.join(marked)}</p></body></html>"
    )


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


def epub(paragraphs, **more):
    numbers = range(len(paragraphs))
    items = "".join(f'<item id="c{i}" href="text/c%20{i}.xhtml"/>' for i in reversed(numbers))
    spine = "".join(f'<itemref idref="c{i}"/>' for i in numbers)
    pages = (html([p]).replace("<title>Dog</title>", "<title/>") for p in paragraphs)
    return zipped(
        {
            "META-INF/container.xml": '<c><rootfile full-path="book/a.opf"/></c>',
            "book/a.opf": f'<package xmlns="urn:x">{items}{spine}</package>',
            **{f"book/text/c {i}.xhtml": page for i, page in enumerate(pages)},
            **more,
        }
    )


def saved(document):
    document.save(data := io.BytesIO())
    return data.getvalue()


def word(paragraphs):
    document = docx.Document()
    paragraph = document.add_paragraph(paragraphs[0][:8])
    paragraph.add_run(paragraphs[0][8:]).bold = True
    document.add_table(1, 1).cell(0, 0).text = paragraphs[1]
    return saved(document)


def excel(paragraphs):
    book = openpyxl.Workbook()
    for i, text in enumerate(paragraphs):
        sheet = book.create_sheet(f"S{i}")
        for row in (["Notes"], [], ["row", "Text"], [7, text]):
            sheet.append(row)
    return saved(book)


def pdf(paragraphs, **options):
    canvas = Canvas(data := io.BytesIO(), **options)
    for text in paragraphs:
        for i, line in enumerate(text.replace("meadow", "mea-\ndow").splitlines()):
            canvas.drawString(50, 700 - 14 * i, line)
        canvas.showPage()
    canvas.save()
    return data.getvalue()


def subtitles(kind, paragraphs):
    cues = pysubs2.SSAFile()
    for i, text in enumerate(paragraphs):
        cues.append(
            pysubs2.SSAEvent(2000 * i, 2000 * i + 1500, rf"{{\i1}}{text}".replace(" the", r"\Nthe"))
        )
    return cues.to_string(kind).replace("\n\n2\n00:00:02.", "\n\nNOTE a fish\n\nwolf\n00:00:02.")


def mail(paragraphs):
    message = EmailMessage()
    message["Subject"] = "Wolves"
    message.set_content(html(paragraphs), "html", "latin-1", "base64")
    message.add_attachment(b"\0", "image", "png", filename="map.png")
    return bytes(message)


def tei(paragraphs):
    choice = '<choice><sic>fish</sic><corr>cat<lb break="no"/>\n tle</corr></choice>'
    body = "".join(f"<div><p>{p.replace('cattle', choice)}</p></div>" for p in paragraphs)
    header = "<teiHeader><title>Dog</title></teiHeader>"
    return (
        f'<TEI xmlns="http://www.tei-c.org/ns/1.0">{header}<text><body>{body}</body></text></TEI>'
    )


def every_kind(paragraphs=PARAGRAPHS):
    text = "\n\n".join(paragraphs)
    rtf = r"\par ".join(paragraphs).replace("\xe9", r"\'e9").replace("cattle", r"{\b cattle}")
    files = {
        "utf16.txt": text.encode("utf-16"),
        "utf32.txt": text.encode("utf-32"),
        "a.html": html(paragraphs),
        "declared.html": ('<meta charset="windows-1252">' + html(paragraphs)).encode("cp1252"),
        "a.md": "---\ntitle: Dog\n---\n" + text.replace("cattle", '[*cattle*](b.md "fish")[^1]'),
        **{f"a.{kind}": subtitles(kind, paragraphs) for kind in ("srt", "vtt", "ass")},
        "a.epub": epub(paragraphs),
        "a.docx": word(paragraphs),
        "a.pdf": pdf(paragraphs),
        "a.rtf": rf"{{\rtf1\ansi{{\fonttbl{{\f0 Times;}}}}{rtf}}}",
        "a.eml": mail(paragraphs),
        "a.xml": tei(paragraphs),
        "a.xlsx": excel(paragraphs),
        "a.json": json.dumps([paragraphs[0], {"text": paragraphs[1]}], indent=1),
    }
    return {name: data.encode() if isinstance(data, str) else data for name, data in files.items()}
