"""Word vectors that all languages share: a multilingual sentence encoder reads each word alone."""

from pathlib import Path
from typing import Annotated

import spacy
import torch
import typer
from spacy.vectors import Vectors

from ..corpora.formats import read_corpus
from ..encoders.pretrained import load_pretrained
from ..encoders.texts import embed_pieces, padded
from ..files.messages import progress
from ..files.staging import staged

MAX_PIECES = 10
WORDS_AT_ONCE = 256


def main(
    output: Path,
    corpora: Annotated[list[Path], typer.Argument(help="Their words get vectors.")],
    encoder: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
) -> None:
    if output.exists():
        return
    words: set[str] = set()
    for path in corpora:
        # As in semeval2013-it.data.xml.
        language = path.name.split(".")[0].rpartition("-")[2]
        tokenizer = spacy.blank(language if len(language) == 2 else "en").tokenizer
        words |= {token.text for record in read_corpus(path) for token in tokenizer(record.text)}
    transformer, splitter = load_pretrained(encoder)
    pieces = {w: splitter(w, truncation=True, max_length=MAX_PIECES).input_ids for w in words}
    ordered = sorted(words, key=lambda word: (len(pieces[word]), word))
    batches = padded([pieces[word] for word in ordered], MAX_PIECES).split(WORDS_AT_ONCE)
    embeddings = transformer.eval().get_input_embeddings()
    with torch.no_grad():
        parts = [
            embed_pieces(transformer, embeddings, b, low_precision=True)
            for b in progress(batches, "Embedding words")
        ]
    centred = torch.cat(parts) - torch.cat(parts).mean(dim=0)
    nlp = spacy.blank("en")
    keys = [nlp.vocab.strings.add(word) for word in ordered]
    data = (centred / centred.std()).numpy()
    nlp.vocab.vectors = Vectors(strings=nlp.vocab.strings, data=data, keys=keys, name="shared")
    with staged(output) as partial:
        nlp.to_disk(partial)
