"""Corpora's parts of speech, as the universal tagset (Petrov et al. 2012) under spaCy's names."""

_PENN = {
    "NOUN": "NN NNS NNP NNPS NP NPS",
    "VERB": "VB VBD VBG VBN VBP VBZ MD",
    "ADJ": "JJ JJR JJS",
    "ADV": "RB RBR RBS WRB",
    "PRON": "PRP PRP$ PP PR WP WP$",
    "DET": "DT EX PDT WDT",
    "ADP": "IN",
    "NUM": "CD",
    "CCONJ": "CC",
    "PART": "POS RP TO",
    "X": "FW LS SYM UH",
}

FUNCTION_TAGS = ("ADP", "CCONJ", "DET", "PRON")
FROM_PENN = {penn: tag for tag, members in _PENN.items() for penn in members.split()}
FROM_UNIFIED = {tag: tag for tag in _PENN} | {"CONJ": "CCONJ", "PRT": "PART", ".": "PUNCT"}
