"""Talking to services on Linux's session bus, whose path and interface follow from their name."""

import asyncio
from collections.abc import Callable
from typing import Any

from dbus_fast import Message, MessageType
from dbus_fast.aio import MessageBus

BUS = "org.freedesktop.DBus"
REPLY_SECONDS = 5
NO_BUS = (OSError, EOFError, ValueError)


async def call(
    bus: MessageBus, service: str, method: str, signature: str = "", *body: Any
) -> list[Any] | None:
    """The reply, or None if the service is absent, refuses or hangs."""
    request = Message(
        service, "/" + service.replace(".", "/"), service, method, signature=signature, body=list(body)
    )
    try:
        async with asyncio.timeout(REPLY_SECONDS):
            reply = await bus.call(request)
    except NO_BUS:
        return None
    return reply.body if reply.message_type is MessageType.METHOD_RETURN else None


def call_once(service: str, method: str, signature: str, *body: Any) -> list[Any] | None:
    """`call`, for code that has neither a connection nor an event loop."""

    async def connected() -> list[Any] | None:
        try:
            bus = await asyncio.wait_for(MessageBus().connect(), REPLY_SECONDS)
        except NO_BUS:
            return None
        reply = await call(bus, service, method, signature, *body)
        bus.disconnect()
        return reply

    return asyncio.run(connected())


async def listen(
    bus: MessageBus, service: str, signal: str, handler: Callable[..., None], rule: str = ""
) -> None:
    def filtered(message: Message) -> None:
        if message.message_type is MessageType.SIGNAL and (message.interface, message.member) == (
            service,
            signal,
        ):
            handler(*message.body)

    bus.add_message_handler(filtered)
    await call(bus, BUS, "AddMatch", "s", f"type='signal',sender='{service}',member='{signal}'{rule}")


async def watch_name(bus: MessageBus, service: str, on_new_owner: Callable[[], None]) -> None:
    def changed(name: str, _old: str, new: str) -> None:
        if name == service and new:
            on_new_owner()

    await listen(bus, BUS, "NameOwnerChanged", changed, f",arg0='{service}'")
