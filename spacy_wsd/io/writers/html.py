"""One page."""

from collections.abc import Iterable, Iterator

from spacy.tokens import Doc

from ...views.page import whole_page
from ..items import Tagged


def lines(chunks: Iterable[Tagged]) -> Iterator[str]:
    def sections() -> Iterator[tuple[str | None, Doc]]:
        for tagged in chunks:
            item, title = tagged.chunk.item, None
            if not tagged.chunk.start:
                fields = tagged.other_fields()
                named = [str(v) if k == "id" else f"{k}: {v}" for k, v in fields.items()]
                title = " \u00b7 ".join(named) or item.place
            yield title, tagged.doc()

    return whole_page(sections())
