"""A UDP relay on loopback that holds each packet back."""

import asyncio
import contextlib
import threading

LOOPBACK = "127.0.0.1"


class _Relay(asyncio.DatagramProtocol):
    def __init__(self, server, delay_seconds):
        self._server, self._delay_seconds = server, delay_seconds
        self._client = self._transport = None

    def connection_made(self, transport):
        self._transport = transport

    def datagram_received(self, data, sender):
        if sender != self._server:
            self._client = sender
        receiver = self._client if sender == self._server else self._server
        asyncio.get_running_loop().call_later(self._delay_seconds, self._transport.sendto, data, receiver)


@contextlib.contextmanager
def lagging(server_port, round_trip_seconds):
    """Gives the port that one client should connect to."""
    loop = asyncio.new_event_loop()
    relay = _Relay((LOOPBACK, server_port), round_trip_seconds / 2)
    transport, _ = loop.run_until_complete(loop.create_datagram_endpoint(lambda: relay, local_addr=(LOOPBACK, 0)))
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    try:
        yield transport.get_extra_info("sockname")[1]
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        transport.close()
        loop.run_until_complete(asyncio.sleep(0))
        loop.close()
