package dev.muster.server.admin;

import dev.muster.consensus.LogNode;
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

/** Streams a backup of the log as the body of a response, one at a time, and no faster than the client reads. */
final class BackupSender {
    private static final Logger logger = LoggerFactory.getLogger(BackupSender.class);
    private static final int CHUNK_BYTES = 256 * 1024;
    private static final long STALL_SECONDS = 30;

    private final Vertx vertx;
    private final LogNode log;
    private final AtomicBoolean sending = new AtomicBoolean();

    BackupSender(Vertx vertx, LogNode log) {
        this.vertx = vertx;
        this.log = log;
    }

    void send(HttpServerResponse response) {
        if (!sending.compareAndSet(false, true)) {
            AdminRoutes.answer(
                    response, 409, "another snapshot is being taken from this node; try again when it is done");
            return;
        }
        response.setChunked(true).putHeader(HttpHeaders.CONTENT_TYPE, "application/octet-stream");
        vertx.executeBlocking(() -> log.saveBackup(new BufferedOutputStream(new Body(response), CHUNK_BYTES)), false)
                .onComplete(done -> sending.set(false))
                .onSuccess(summary -> response.end())
                .onFailure(failure -> {
                    logger.warn("A snapshot was not sent whole: {}", failure.toString());
                    response.reset();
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
