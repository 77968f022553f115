package dev.muster.acceptance.harness;

import java.io.Closeable;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A main port with the ports derived from it, kept for one server while it is stopped and started again.
 *
 * <p>The ports lie below the range that the kernel gives to outgoing connections, on a grid where no two leases
 * overlap. A socket held on a spare port of the cell keeps out other tests, also those of other builds.
 */
final class PortLease implements Closeable {
    private static final int CELL_WIDTH = 4;
    private static final int[] USED_OFFSETS = {0, 1, 1000, 1001};

    private final int port;
    private final ServerSocket marker;

    private PortLease(int port) throws IOException {
        this.port = port;
        this.marker = listen(port + CELL_WIDTH - 1);
        try {
            for (int offset : USED_OFFSETS) {
                listen(port + offset).close();
            }
        } catch (IOException e) {
            marker.close();
            throw e;
        }
    }

    static PortLease take() throws IOException {
        var random = ThreadLocalRandom.current();
        for (int attempt = 1; ; attempt++) {
            try {
                return new PortLease(
                        12_000 + 2000 * random.nextInt(10) + CELL_WIDTH * random.nextInt(1000 / CELL_WIDTH));
            } catch (BindException taken) {
                if (attempt == 100) {
                    throw taken;
                }
            }
        }
    }

    int port() {
        return port;
    }

    @Override
    public void close() throws IOException {
        marker.close();
    }

    private static ServerSocket listen(int port) throws IOException {
        return new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
    }
}
