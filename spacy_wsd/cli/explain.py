"""`spacy-wsd explain`."""

from typing import Annotated

import typer

from ..architectures.tree_crf.explanations import Explanation
from ..errors import WsdError
from ..pipeline.explanations import TreeCrfTagger
from ..pipeline.loading import load_pipeline
from ..views.tables import format_table


def explain(
    word: Annotated[str, typer.Argument(help="A token of the text; each use of it is explained.")],
    text: Annotated[str, typer.Option(help="The text to tag.")],
    model: Annotated[str, typer.Option(help="A pipeline with a trained wsd_tree_crf.")],
    top: Annotated[int, typer.Option(min=1, help="Features to list.")] = 8,
) -> None:
    """List what weighed most for a word's sense over the runner-up."""
    nlp, tagger = load_pipeline(model)
    if not isinstance(tagger, TreeCrfTagger):
        raise WsdError(f"{model} has no wsd_tree_crf, the only component that gives its reasons.")
    tokens = [token for token in nlp(text) if token.lower_ == word.lower()]
    if not tokens:
        raise WsdError(f"'{word}' is not a token of the text. For a phrase, give one of its words.")
    tagged = [token for token in tokens if token._.sense] or tokens[:1]
    print("\n".join(_format(tagger.explain(token), top) for token in tagged), end="")


def _format(why: Explanation, top: int) -> str:
    if why.runner_up is None:
        return f"{why.text}: {why.key} is its lemma's only sense.\n"
    reasons = [(reason.weight, reason.feature) for reason in why.features[:top]]
    for reason in why.neighbours:
        link = " ".join([reason.edge.relation, *reason.edge.function_words]).strip() or "next"
        reasons.append((reason.weight, f"neighbour: {reason.text} as {reason.key} ({link})"))
    reasons.sort(key=lambda reason: -abs(reason[0]))
    rows = [("WEIGHT", "REASON"), *((f"{weight:+.2f}", name) for weight, name in reasons)]
    heading = f"{why.text}: {why.key} over {why.runner_up}, by {why.margin:.2f} in log-odds\n"
    return heading + format_table(rows)
