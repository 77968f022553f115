package dev.muster.acceptance.zookeeper.upstream;

import dev.muster.acceptance.zookeeper.Servers;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.zookeeper.server.ServerCnxn;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;

/**
 * Takes the place of the port of each server that a test starts, and relays it to the server under test. The test's own
 * server runs too, since tests wait for it, but no request reaches it.
 */
public final class Relay extends ServerCnxnFactory {
    static final String TARGET_PROPERTY = "relay.target";

    private final Set<Closeable> sockets = ConcurrentHashMap.newKeySet();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final CountDownLatch stopped = new CountDownLatch(1);
    private ServerSocket listener;

    @Override
    public void configure(InetSocketAddress address, int maxConnections, int backlog, boolean secure)
            throws IOException {
        listener = new ServerSocket(address.getPort(), 500, InetAddress.getLoopbackAddress());
    }

    @Override
    public void startup(ZooKeeperServer server, boolean startServer) throws IOException, InterruptedException {
        setZooKeeperServer(server);
        server.startdata();
        server.startup();
        start();
    }

    @Override
    public void start() {
        threads.execute(() -> {
            while (!listener.isClosed()) {
                try {
                    link(listener.accept());
                } catch (IOException closed) {
                    // The loop's condition tells whether it was the listener.
                }
            }
        });
    }

    private synchronized void link(Socket client) throws IOException {
        if (listener.isClosed()) {
            client.close();
            return;
        }
        sockets.add(client);
        client.setTcpNoDelay(true);
        Socket server = Servers.dial(System.getProperty(TARGET_PROPERTY));
        threads.execute(() -> copy(client, server));
        threads.execute(() -> {
            copy(server, client);
            close(server);
            close(client);
        });
    }

    /** Passes an end of input on as one, since the answer to a four-letter word comes after it. */
    private void copy(Socket from, Socket to) {
        try {
            from.getInputStream().transferTo(to.getOutputStream());
            to.shutdownOutput();
        } catch (IOException hungUp) {
            close(to);
        }
    }

    private void close(Closeable socket) {
        sockets.remove(socket);
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void closeAll(ServerCnxn.DisconnectReason reason) {
        sockets.forEach(this::close);
    }

    @Override
    public synchronized void shutdown() {
        close(listener);
        sockets.forEach(this::close);
        threads.shutdown();
        if (zkServer != null) zkServer.shutdown();
        stopped.countDown();
    }

    @Override
    public void join() throws InterruptedException {
        stopped.await();
    }

    @Override
    public int getLocalPort() {
        return listener.getLocalPort();
    }

    @Override
    public InetSocketAddress getLocalAddress() {
        return (InetSocketAddress) listener.getLocalSocketAddress();
    }

    @Override
    public Iterable<ServerCnxn> getConnections() {
        return List.of();
    }

    @Override
    public Iterable<Map<String, Object>> getAllConnectionInfo(boolean brief) {
        return List.of();
    }

    @Override
    public int getMaxClientCnxnsPerHost() {
        return 0;
    }

    @Override
    public int getSocketListenBacklog() {
        return -1;
    }

    @Override
    public void setMaxClientCnxnsPerHost(int max) {}

    @Override
    public void resetAllConnectionStats() {}

    @Override
    public void reconfigure(InetSocketAddress address) {}
}
