"""A page with no browser: it speaks the studio's protocol over a real socket."""

import json
import struct

import numpy as np
from websockets.sync.client import connect


def unpack(packet):
    (length,) = struct.unpack_from("<I", packet)

    def revive(value):
        if "$array" not in value:
            return value
        kind, offset, count = value["$array"]
        return np.frombuffer(packet, kind, count, 4 + length + offset)

    return json.loads(packet[4 : 4 + length], object_hook=revive)


def socket_url(server):
    return server.url.replace("http", "ws", 1).replace("/?", "/socket?")


class Client:
    def __init__(self, socket):
        self.socket = socket
        self.topics = {}
        self.confirms = True
        self._last_id = 0

    @staticmethod
    def connect(server):
        return connect(socket_url(server), max_size=None, proxy=None, close_timeout=0.1)

    def receive(self, timeout=120):
        message = unpack(self.socket.recv(timeout))
        if "topic" in message:
            self.topics[message["topic"]] = message["value"]
        if "batch" in message and self.confirms:
            self.send("studio.confirm")
        return message

    def send(self, call, **args):
        self.socket.send(json.dumps({"call": call, "args": args}))

    def ask(self, call, **args):
        """The whole reply, with its result or its error."""
        self._last_id += 1
        self.socket.send(json.dumps({"id": self._last_id, "call": call, "args": args}))
        while (message := self.receive()).get("id") != self._last_id:
            pass
        return message

    def call(self, call, **args):
        reply = self.ask(call, **args)
        assert "error" not in reply, reply["error"]
        return reply["result"]

    def next_error(self):
        while "error" not in (message := self.receive()):
            pass
        return message["error"]

    def until(self, topic, condition=lambda value: True):
        while not (topic in self.topics and condition(self.topics[topic])):
            self.receive()
        return self.topics[topic]

    def show(self, tab):
        self.call("studio.show", tab=tab)
        status = self.until(f"{tab}.status", lambda status: status["state"] != "loading")
        assert status["state"] == "ready", status["message"]
