"""What every request passes first: its host, its origin, its size, and whether there is room."""

import asyncio
import ipaddress
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY, MAX_DOCUMENT = 1_000_000, 50_000_000  # bytes
SHORT_BODY = 20_000
MOST_IN_HAND = {"short": 256, "long": 8, "document": 2}
_SECONDS_FOR_BODY = 60


class Guard:
    def __init__(
        self, app: ASGIApp, hosts: Sequence[str], origins: Sequence[str], is_public: bool
    ) -> None:
        """A public service also answers to any IP address, which no other site can have."""
        self._app, self._origins, self._is_public = app, origins, is_public
        self._hosts = {"localhost", "127.0.0.1", "::1", *(host.lower() for host in hosts)}
        self._in_hand: Counter[str] = Counter()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        try:
            headers = Headers(scope=scope)
            self._check_caller(headers.get("host", ""), headers.get("origin"))
            if scope["method"] == "POST":
                return await self._admit(scope, receive, send, headers.get("content-length"))
            return await self._app(scope, receive, send)
        except HTTPException as error:
            reply = JSONResponse({"detail": error.detail}, error.status_code, error.headers)
        await reply(scope, receive, send)

    def _check_caller(self, host: str, origin: str | None) -> None:
        is_known = False
        with suppress(ValueError):
            name = urlsplit(f"//{host}").hostname or ""
            is_known = name in self._hosts or (self._is_public and bool(ipaddress.ip_address(name)))
        if not is_known:
            raise HTTPException(400, "This Host is not the service's. Name it with --allow-host.")
        if origin not in (None, f"http://{host}", f"https://{host}", *self._origins):
            raise HTTPException(403, "This origin is not allowed. Name it with --allow-origin.")

    async def _admit(self, scope: Scope, receive: Receive, send: Send, length: str | None) -> None:
        is_document = scope["path"] == "/read"
        limit, n_read = MAX_DOCUMENT if is_document else MAX_BODY, 0
        too_large = HTTPException(
            413, f"The body is over the limit of {limit:,} bytes. Send it in parts."
        )
        if length and int(length) > limit:
            raise too_large
        kind = (
            "document"
            if is_document
            else "short"
            if length and int(length) <= SHORT_BODY
            else "long"
        )
        if self._in_hand[kind] >= MOST_IN_HAND[kind]:
            raise HTTPException(
                503, "The service is busy. Try again shortly.", {"Retry-After": "1"}
            )
        deadline = asyncio.get_running_loop().time() + _SECONDS_FOR_BODY

        async def counted() -> Message:
            nonlocal n_read
            try:
                async with asyncio.timeout_at(deadline):
                    message = await receive()
            except TimeoutError:
                raise HTTPException(
                    408, f"The body took over {_SECONDS_FOR_BODY} seconds."
                ) from None
            if (n_read := n_read + len(message.get("body", b""))) > limit:
                raise too_large
            return message

        self._in_hand[kind] += 1
        try:
            await self._app(scope, counted, send)
        finally:
            self._in_hand[kind] -= 1
