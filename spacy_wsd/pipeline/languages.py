"""The languages that `spacy-wsd install` knows, and where it keeps them."""

import os
from pathlib import Path

from ..errors import WsdError

_OMW = "bg ca da el es fi fr he id is it lt nb nl nn pl pt ro sk sl sq sv".split()
LEXICONS = dict(sorted(({k: f"omw-{k}:2.0" for k in _OMW} | {"de": "odenet:1.4"}).items()))


def check_language(language: str) -> None:
    if language not in LEXICONS:
        raise WsdError(
            f"There is no model for the language '{language}'. Besides English, there is one for "
            f"{', '.join(LEXICONS)}. For a wordnet of your own, see `spacy-wsd build`."
        )


def language_folder(language: str) -> Path:
    """Beside `wn`'s database, which has the language's wordnet."""
    import wn

    check_language(language)
    return Path(os.environ.get("WN_DATA_DIR") or wn.config.data_directory, "spacy-wsd", language)


def installed_folder(language: str) -> Path:
    if not (folder := language_folder(language)).is_dir():
        raise WsdError(
            f"The language '{language}' is not installed. Run `spacy-wsd install {language}` once."
        )
    return folder
