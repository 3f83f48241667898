"""`wsd_tree_crf`'s component, which can show its trees and give its reasons."""

from collections.abc import Iterable

from spacy.tokens import Doc, Token

from ..architectures.tree_crf.builder import CrfBlueprint
from ..architectures.tree_crf.explanations import Edge, Explanation, edges_of, explain
from ..architectures.tree_crf.nodes import Graph
from ..bridge.model import Batch, network_of
from ..errors import WsdError
from ..targets.tree import STRUCTURE_KEY
from .component import SenseTagger
from .selection import Choice


class TreeCrfTagger(SenseTagger):
    def set_annotations(self, docs: Iterable[Doc], scores: list[list[Choice]]) -> None:
        docs = list(docs)
        super().set_annotations(docs, scores)
        for doc in docs:
            doc.user_data[STRUCTURE_KEY] = self._blueprint.structure

    def tree(self, doc: Doc) -> list[Edge]:
        """The edges of a parsed Doc's content-word trees, in the order of their children."""
        graph = self._graph(doc)
        return list(edges_of(graph).values()) if graph else []

    def explain(self, token: Token) -> Explanation:
        """Weigh the sense of a token, in a parsed Doc, against the next likeliest of its lemma."""
        return explain(self.model, self.inventory, self._graph(token.doc), token)

    @property
    def _blueprint(self) -> CrfBlueprint:
        blueprint = self.model.attrs["blueprint"]
        if not isinstance(blueprint, CrfBlueprint):
            raise WsdError(f"The model of {self.name} is not a tree CRF, so it has no tree.")
        return blueprint

    def _graph(self, doc: Doc) -> Graph | None:
        batch = Batch(self.finder, [doc], [self.find_targets(doc)])
        return self._blueprint.graph(batch, network_of(self.model))
