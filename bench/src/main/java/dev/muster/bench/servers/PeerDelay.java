package dev.muster.bench.servers;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Puts distance between nodes while it is open. Connections to the given ports are redirected to relays that hold every
 * chunk of bytes for half a round trip, since not every kernel has netem. Opening and closing both end the connections
 * that the nodes have, and they dial again.
 */
public final class PeerDelay implements AutoCloseable {
    public static final int ROUND_TRIP_MS = 2;

    /** The relays dial from this address, by which the rules let them through. */
    private static final String RELAY = "127.0.0.2";

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Closeable> sockets = new ArrayList<>();
    private boolean closed;

    public PeerDelay(List<Integer> ports) throws IOException {
        var redirects = new StringBuilder();
        var resets = new StringBuilder();
        for (int port : ports) {
            ServerSocket listener = own(new ServerSocket(0, 0, InetAddress.getLoopbackAddress()));
            threads.execute(() -> accept(listener, port));
            String direct = "ip saddr != " + RELAY + " tcp dport " + port;
            redirects.append(direct + " redirect to :" + listener.getLocalPort() + "; ");
            // A reset must pass, or the end that listens would keep a dead connection.
            resets.append(direct + " tcp flags & rst == 0 reject with tcp reset; ");
        }
        Shell.run(
                "nft",
                "table ip apart { chain relayed { type nat hook output priority -100; " + redirects
                        + "}; chain direct { type filter hook input priority 0; " + resets + "}; }");
    }

    private void accept(ServerSocket listener, int port) {
        try {
            while (true) relay(own(listener.accept()), port);
        } catch (IOException | InterruptedException ignored) {
            // The delay has been closed.
        }
    }

    /** The caller was not refused, and so will not try again if the port is only about to open. The relay does. */
    private void relay(Socket caller, int port) throws InterruptedException {
        try {
            Await.until("port " + port, Duration.ofSeconds(1), Duration.ofMillis(20), () -> {
                Socket callee =
                        own(new Socket(InetAddress.getLoopbackAddress(), port, InetAddress.getByName(RELAY), 0));
                new Thread(() -> carry(caller, callee), "relay").start();
                new Thread(() -> carry(callee, caller), "relay").start();
                return true;
            });
        } catch (TimeoutException refused) {
            end(caller);
        }
    }

    /** Reading goes on while earlier chunks wait, so that the delay does not limit the rate. */
    @SuppressWarnings("FutureReturnValueIgnored") // The tasks throw nothing.
    private static void carry(Socket from, Socket to) {
        long heldMicros = ROUND_TRIP_MS * 1000L / 2;
        var later = Executors.newSingleThreadScheduledExecutor();
        byte[] buffer = new byte[64 * 1024];
        try {
            to.setTcpNoDelay(true);
            var in = from.getInputStream();
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                byte[] chunk = Arrays.copyOf(buffer, count);
                later.schedule(() -> write(to, chunk), heldMicros, TimeUnit.MICROSECONDS);
            }
        } catch (IOException ignored) {
            // A reset is passed on as an end.
        }
        later.schedule(() -> end(to), heldMicros, TimeUnit.MICROSECONDS);
        later.shutdown();
    }

    private static void write(Socket to, byte[] chunk) {
        try {
            to.getOutputStream().write(chunk);
        } catch (IOException e) {
            end(to);
        }
    }

    private synchronized <T extends Closeable> T own(T socket) {
        if (closed) end(socket);
        else sockets.add(socket);
        return socket;
    }

    private static void end(Closeable socket) {
        try {
            socket.close();
        } catch (IOException ignored) {
            // It is gone either way.
        }
    }

    /** The sockets close first: without the rules, the news would not reach the nodes. */
    @Override
    public synchronized void close() throws IOException {
        closed = true;
        sockets.forEach(PeerDelay::end);
        threads.shutdown();
        Shell.run("nft", "delete table ip apart");
    }
}
