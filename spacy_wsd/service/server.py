"""Running the service."""

import gc
import logging
import signal
import socket
from contextlib import suppress

import uvicorn
from fastapi import FastAPI

from ..errors import WsdError
from ..files.messages import say


class _WithoutMessages(logging.Filter):
    """An exception's message may quote a user's text, so the log gets only its type."""

    def filter(self, record: logging.LogRecord) -> bool:
        if record.exc_info:
            record.msg, record.args = f"A request failed with {record.exc_info[0]}.", ()
            record.exc_info = None
        return True


def listen(host: str, port: int) -> socket.socket:
    try:
        server = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise WsdError(
            f"Can't listen on {host}, port {port} ({error.strerror}). Try another --port."
        ) from error
    server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return server


def run(app: FastAPI, server: socket.socket) -> None:
    """Until SIGINT or SIGTERM, and then until the requests in hand are answered."""
    config = uvicorn.Config(
        app, log_level="warning", access_log=False, server_header=False, ws="none"
    )
    logging.getLogger("uvicorn.error").addFilter(_WithoutMessages())
    gc.freeze()
    host, port = server.getsockname()[:2]
    say(f"Serving on http://{f'[{host}]' if ':' in host else host}:{port}/")
    # uvicorn raises the signal again when it has finished, which would make that a failure.
    signal.signal(signal.SIGTERM, lambda *_: None)
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([server])
