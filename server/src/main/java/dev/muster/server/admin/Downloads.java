package dev.muster.server.admin;

import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Streams the bodies of long responses, one at a time, and no faster than the client reads. */
final class Downloads {
    private static final Logger logger = LoggerFactory.getLogger(Downloads.class);
    private static final int CHUNK_BYTES = 256 * 1024;
    private static final long STALL_SECONDS = 30;

    /** Runs on a worker. */
    interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    private final Vertx vertx;
    private final AtomicBoolean sending = new AtomicBoolean();

    Downloads(Vertx vertx) {
        this.vertx = vertx;
    }

    /** A failure after the first bytes resets the connection, so that the client takes no part for the whole. */
    void send(HttpServerResponse response, Content content) {
        if (!sending.compareAndSet(false, true)) {
            AdminRoutes.answer(
                    response,
                    409,
                    "another snapshot is being taken from this node, or a migration reads it; try again when that is done");
            return;
        }
        response.setChunked(true).putHeader(HttpHeaders.CONTENT_TYPE, "application/octet-stream");
        vertx.executeBlocking(
                        () -> {
                            OutputStream out = new BufferedOutputStream(new Body(response), CHUNK_BYTES);
                            content.writeTo(out);
                            out.flush();
                            return true;
                        },
                        false)
                .onComplete(done -> sending.set(false))
                .onSuccess(written -> response.end())
                .onFailure(failure -> {
                    logger.warn("A download was not sent whole: {}", failure.toString());
                    if (response.headWritten()) response.reset();
                    else AdminRoutes.answer(response, 503, String.valueOf(failure.getMessage()));
                });
    }

    private static final class Body extends OutputStream {
        private final HttpServerResponse response;

        Body(HttpServerResponse response) {
            this.response = response;
        }

        @Override
        public void write(int oneByte) throws IOException {
            write(new byte[] {(byte) oneByte}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            try {
                response.write(Buffer.buffer(length).appendBytes(bytes, offset, length))
                        .toCompletionStage()
                        .toCompletableFuture()
                        .get(STALL_SECONDS, TimeUnit.SECONDS);
            } catch (ExecutionException | TimeoutException | InterruptedException e) {
                throw new IOException("the client stopped reading", e);
            }
        }
    }
}
