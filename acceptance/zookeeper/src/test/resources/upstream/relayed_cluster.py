"""A pytest plugin: each server that kazoo's tests start and stop is a relay to the one at RELAY_TARGET."""
import contextlib
import os
import socket
import threading

import kazoo.testing.harness

HOST, PORT = os.environ["RELAY_TARGET"].split(":")


def hang_up(*sockets):
    for each in sockets:
        with contextlib.suppress(OSError):
            each.shutdown(socket.SHUT_RDWR)
        each.close()


def copy(source, sink):
    with contextlib.suppress(OSError):
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while data := source.recv(65536):
            sink.sendall(data)
    hang_up(source, sink)


class Server:
    def __init__(self):
        self.port = 0
        self.running = False
        self.run()
        self.address = f"127.0.0.1:{self.port}"

    def run(self):
        if not self.running:
            listener = socket.create_server(("127.0.0.1", self.port))
            self.port = listener.getsockname()[1]
            self.sockets = [listener]
            self.running = True
            threading.Thread(target=self.accept, args=(listener,), daemon=True).start()

    def stop(self):
        self.running = False
        hang_up(*self.sockets)

    def accept(self, listener):
        with contextlib.suppress(OSError):
            while True:
                client = listener.accept()[0]
                self.sockets.append(client)
                server = socket.create_connection((HOST, int(PORT)))
                for ends in (client, server), (server, client):
                    threading.Thread(target=copy, args=ends, daemon=True).start()


class Cluster(list):
    def start(self):
        for server in self:
            server.run()


CLUSTER = Cluster(Server() for _ in range(3))
kazoo.testing.harness.get_global_cluster = lambda: CLUSTER
