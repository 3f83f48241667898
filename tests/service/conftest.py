import socket
import threading

import pytest
import uvicorn

from spacy_wsd.pipeline.loading import load_pipeline
from spacy_wsd.service.app import create_app


@pytest.fixture(scope="session")
def address():
    """That of a service on this machine's loopback, in a thread."""
    app = create_app(lambda: load_pipeline(None), origins=["https://reader.example"])
    server = uvicorn.Server(uvicorn.Config(app, log_level="error", ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()
