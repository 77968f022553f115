package dev.muster.bench.measure;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.function.IntFunction;
import java.util.function.Predicate;

/**
 * HTTP/1.1 connections with one small request in flight on each, driven by one thread. A general client costs more per
 * request than the server under test, and would be what is measured.
 */
public final class HttpLoad implements AutoCloseable {
    private static final long REPLY_LIMIT_NANOS = 10_000_000_000L;

    private final InetSocketAddress server;
    private final IntFunction<Call> calls;
    private final Tally tally;
    private final Selector selector = Selector.open();
    private final ByteBuffer in = ByteBuffer.allocateDirect(64 * 1024);
    private final byte[] chunk = new byte[in.capacity()];
    private final Connection[] connections;

    /** A request with no body, and the test that the body of its reply must pass. */
    public record Call(String method, String target, Predicate<String> check) {}

    /** {@code calls} gives the next call of the connection with that number. */
    public HttpLoad(InetSocketAddress server, int count, IntFunction<Call> calls, Tally tally) throws IOException {
        this.server = server;
        this.calls = calls;
        this.tally = tally;
        connections = new Connection[count];
        for (int i = 0; i < count; i++) {
            connections[i] = new Connection(i);
        }
    }

    /** Serves the connections that have something to read, and returns how many had. Throws if a dial fails. */
    public int step() throws IOException {
        int ready = selector.select(key -> ((Connection) key.attachment()).read(), 100);
        long now = System.nanoTime();
        for (int i = 0; i < connections.length; i++) {
            if (now - connections[i].sentAt > REPLY_LIMIT_NANOS) {
                tally.fail("no reply in time");
                connections[i].ended = true;
            }
            if (connections[i].ended) {
                connections[i].channel.close();
                connections[i] = new Connection(i);
            }
        }
        return ready;
    }

    @Override
    public void close() throws IOException {
        selector.close();
        for (Connection connection : connections) {
            connection.channel.close();
        }
    }

    private final class Connection {
        private final int number;
        private final SocketChannel channel = SocketChannel.open(server);
        private Call call;
        private String received = "";
        private long sentAt;
        private boolean ended;

        Connection(int number) throws IOException {
            this.number = number;
            channel.setOption(StandardSocketOptions.TCP_NODELAY, true)
                    .configureBlocking(false)
                    .register(selector, SelectionKey.OP_READ, this);
            call = send();
        }

        private Call send() throws IOException {
            Call next = calls.apply(number);
            String request = next.method() + " " + next.target() + " HTTP/1.1\r\nHost: localhost\r\n\r\n";
            received = "";
            sentAt = System.nanoTime();
            if (channel.write(ByteBuffer.wrap(request.getBytes(ISO_8859_1))) < request.length()) {
                throw new IOException("the request does not fit the socket's buffer");
            }
            return next;
        }

        void read() {
            try {
                int count = channel.read(in.clear());
                if (count < 0) {
                    throw new IOException("the server closed the connection without a reply");
                }
                in.get(0, chunk, 0, count);
                received = received.concat(new String(chunk, 0, count, ISO_8859_1));
                HttpReply reply = HttpReply.parse(received);
                if (reply != null) {
                    finish(reply);
                }
            } catch (IOException | NumberFormatException e) {
                tally.fail(e.toString());
                ended = true;
            }
        }

        private void finish(HttpReply reply) throws IOException {
            if (reply.ok() && call.check().test(reply.body())) {
                tally.succeed();
            } else {
                tally.fail(received);
            }
            // Tomcat ends a connection after 100 requests.
            ended = reply.last();
            if (!ended) {
                call = send();
            }
        }
    }
}
