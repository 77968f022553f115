package dev.muster.server.cli;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The body of a node's answer, whose reads give up. The JDK's client has no timeout for a body, so they run aside. */
final class TimedBody extends InputStream {
    private final InputStream body;
    private final Duration patience;
    private final ExecutorService reader = Executors.newSingleThreadExecutor();

    TimedBody(InputStream body, Duration patience) {
        this.body = body;
        this.patience = patience;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        try {
            return reader.submit(() -> body.read(bytes, offset, length))
                    .get(patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            throw new IOException("the node sent nothing for " + patience.toSeconds() + " s", e);
        } catch (ExecutionException | InterruptedException e) {
            throw new IOException("the node's answer did not arrive whole: " + e.getMessage(), e);
        }
    }

    @Override
    public void close() throws IOException {
        reader.shutdownNow();
        body.close();
    }
}
