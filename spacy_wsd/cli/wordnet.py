"""`spacy-wsd wordnet`."""

import lzma
import os
import sys
import tarfile
from pathlib import Path
from typing import Annotated, Any

import typer

from ..architectures.tagger.glosses import write_glosses
from ..errors import WsdError
from ..files.messages import say
from ..files.staging import staged
from ..inventory import Inventory
from ..inventory.compiler import compile_inventory
from ..inventory.lexicon import DEFAULT_LEXICON, install_command, installed_languages, is_installed
from ..inventory.wndb import is_database, read_database
from ..pipeline.loading import use_gpu
from .common import GpuOption

app = typer.Typer(help="Install a lexicon, and prepare it for training.", rich_markup_mode=None)

_Output = Annotated[Path, typer.Option("--output", "-o", help="The file to write.")]


@app.command()
def install(
    lexicon: Annotated[
        str | None, typer.Argument(metavar="[ID]", help=f"A wn id; {DEFAULT_LEXICON} by default.")
    ] = None,
    source: Annotated[
        Path | None, typer.Option("--from", help="A WN-LMF file, a .tar.xz or a database folder.")
    ] = None,
) -> None:
    """Add a lexicon to wn's database, for definitions, examples and ILI ids."""
    add_lexicon(lexicon if source else lexicon or DEFAULT_LEXICON, source)


def add_lexicon(lexicon: str | None, source: Path | None, retry: str | None = None) -> list[str]:
    """Returns the lexicons that were asked for. `retry` is the command that a message names."""
    import wn
    from wn.project import iterpackages

    if source and not source.exists():
        raise WsdError(f"{source} does not exist.")
    if folder := os.environ.get("WN_DATA_DIR"):
        Path(folder).mkdir(parents=True, exist_ok=True)  # wn makes no parents
    if lexicon and is_installed(lexicon):
        say(f"{lexicon} is installed already.")
        return [lexicon]
    found = [lexicon] if lexicon else []
    quiet: dict[str, Any] = {} if sys.stderr.isatty() else {"progress_handler": None}
    try:
        if source is None:
            wn.download(str(lexicon), **quiet)
        elif is_database(source):
            wn.add_lexical_resource(read_database(source, lexicon or ""), **quiet)
        else:
            for package in iterpackages(source):
                wn.add(file := package.resource_file(), **quiet)
                found += [f"{x['id']}:{x['version']}" for x in wn.lmf.scan_lexicons(file)]
    except (wn.Error, EOFError, lzma.LZMAError, tarfile.TarError) as error:
        if source is not None:
            raise WsdError(
                f"{source} is truncated or is not a WN-LMF lexicon ({error})."
            ) from error
        raise WsdError(
            f"Can't download {lexicon} ({error}). Check the id and your connection, or give a "
            f"copy: `{retry or install_command(str(lexicon))} --from PATH`."
        ) from error
    installed = ", ".join(name for names in installed_languages().values() for name in names)
    if lexicon and not is_installed(lexicon):
        raise WsdError(f"{source} does not hold {lexicon}. Installed lexicons: {installed}.")
    say(f"Installed lexicons: {installed}.")
    return found


@app.command("compile")
def compile_(
    output: _Output,
    lexicon: Annotated[str, typer.Argument(metavar="[ID]")] = DEFAULT_LEXICON,
    by_counts: Annotated[
        bool, typer.Option("--by-counts", help="Rank senses by their synsets' counts.")
    ] = False,
) -> None:
    """Compile the inventory of an installed lexicon."""
    inventory = compile_inventory(lexicon, by_counts=by_counts)
    with staged(output) as partial:
        partial.write_bytes(inventory.to_bytes())
    say(f"Wrote {len(inventory.keys):,} senses of {inventory.lexicon} to {output}.")


@app.command()
def embed(
    inventory: Annotated[Path, typer.Argument(help="A file from `wordnet compile`.")],
    output: _Output,
    encoder: Annotated[
        str, typer.Option(help="A sentence encoder's hub name or folder.")
    ] = "sentence-transformers/all-MiniLM-L6-v2",
    gpu_id: GpuOption = -1,
) -> None:
    """Embed every synset's gloss, for training a tagger that knows unseen senses."""
    use_gpu(gpu_id)
    device = f"cuda:{gpu_id}" if gpu_id >= 0 else "cpu"
    write_glosses(Inventory.from_disk(inventory), encoder, output, device=device)
    say(f"Wrote {output}.")
