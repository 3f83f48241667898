"""Word pieces, token by token."""

import pytest
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, trainers

from spacy_wsd.encoders.splitter import Splitter, for_single_tokens

TEXT = "l'eau, dit-il à l'eau de la mer."
TOKENS = [" l'", "eau", ",", " dit", "-", "il", " à", " l'", "eau", " de", " la", " mer", "."]
SPACES = {
    "xlm-roberta": pre_tokenizers.Sequence(
        [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()]
    ),
    "metaspace": pre_tokenizers.Metaspace(prepend_scheme="first"),
    "bert": pre_tokenizers.BertPreTokenizer(),
}


def trained(family):
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = SPACES[family]
    trainer = trainers.BpeTrainer(vocab_size=60, show_progress=False)
    tokenizer.train_from_iterator([" ".join(TOKENS)], trainer)
    return tokenizer


@pytest.mark.parametrize("family", SPACES)
def test_tokens_give_the_pieces_of_their_text(family):
    tokenizer = trained(family)
    splitter, whole = Splitter(for_single_tokens(tokenizer.to_str())), tokenizer.encode(TEXT).ids
    assert [piece for token in TOKENS for piece in splitter.split(token)] == whole
    assert splitter.split_text(TEXT, 100) == whole


def test_a_tokenizer_that_strips_spaces_still_marks_words():
    tokenizer = trained("metaspace")
    tokenizer.pre_tokenizer, tokenizer.normalizer = pre_tokenizers.Metaspace(), normalizers.Strip()
    splitter = Splitter(for_single_tokens(tokenizer.to_str()))
    assert splitter.split(" de") + splitter.split(" la") == tokenizer.encode("de la").ids
