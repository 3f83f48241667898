"""The configs that come with the package."""

from importlib.resources import files

from ..errors import WsdError


def shipped_config(name: str) -> str:
    found = {
        path.name.removesuffix(".cfg"): path
        for path in files("spacy_wsd.configs").iterdir()
        if path.name.endswith(".cfg")
    }
    if name.removesuffix(".cfg") not in found:
        raise WsdError(f"There is no config '{name}'. Choose from {', '.join(sorted(found))}.")
    return found[name.removesuffix(".cfg")].read_text("utf-8")
