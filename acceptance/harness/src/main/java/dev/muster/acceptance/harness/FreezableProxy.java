package dev.muster.acceptance.harness;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Relays TCP connections to a port of a node. While it is frozen, neither bytes nor a close get through, as when a cable
 * is pulled; they are delivered after a thaw. Any thread.
 */
public final class FreezableProxy implements Closeable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Socket> sockets = new ArrayList<>();
    private final InetSocketAddress target;
    private boolean frozen;

    public FreezableProxy(Node node, int port) throws IOException {
        this(new InetSocketAddress(node.host(), port));
    }

    public FreezableProxy(InetSocketAddress target) throws IOException {
        this.target = target;
        threads.execute(this::accept);
    }

    public int port() {
        return listener.getLocalPort();
    }

    public synchronized void freeze() {
        frozen = true;
    }

    public synchronized void thaw() {
        frozen = false;
        notifyAll();
    }

    @Override
    public synchronized void close() throws IOException {
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
        thaw();
        threads.shutdown();
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                link(listener.accept());
            } catch (IOException closedOrTargetDown) {
                // The loop's condition tells which; a client whose target is down has been hung up on.
            }
        }
    }

    private synchronized void link(Socket client) throws IOException {
        if (listener.isClosed()) {
            client.close();
            return;
        }
        try {
            var server = new Socket(target.getAddress(), target.getPort());
            sockets.addAll(List.of(client, server));
            threads.execute(() -> relay(client, server));
            threads.execute(() -> relay(server, client));
        } catch (IOException e) {
            client.close();
            throw e;
        }
    }

    private void relay(Socket from, Socket to) {
        var buffer = new byte[16 * 1024];
        try (from;
                to) {
            try {
                to.setTcpNoDelay(true);
                for (int count; (count = from.getInputStream().read(buffer)) >= 0; ) {
                    awaitThaw();
                    to.getOutputStream().write(buffer, 0, count);
                }
            } finally {
                awaitThaw();
            }
        } catch (IOException hungUp) {
            // Closing both sockets has passed it on.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void awaitThaw() throws InterruptedException {
        while (frozen) {
            wait();
        }
    }
}
