package dev.muster.etcd.service;

import com.google.protobuf.ByteString;
import dev.muster.cluster.Daemon;
import dev.muster.etcd.api.SnapshotResponse;
import dev.muster.etcd.rpc.Loop;
import dev.muster.etcd.rpc.Rpc;
import dev.muster.grpc.Status;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Streams a Muster backup in the shape that etcdctl checks: whole blocks of 512 bytes, and then their SHA-256. One at a time. */
public final class Snapshots {
    private static final Logger logger = LoggerFactory.getLogger(Snapshots.class);
    private static final int BLOCK_BYTES = 512;
    private static final int CHUNK_BYTES = 256 * 1024;
    private static final long STALL_SECONDS = 30;

    private final AtomicBoolean sending = new AtomicBoolean();

    void send(Rpc rpc, Loop loop) {
        if (!sending.compareAndSet(false, true))
            throw Status.RESOURCE_EXHAUSTED.because(
                    "another snapshot is being taken from this node; try again when it is done");
        logger.info("{} asks for a snapshot on the etcd port", rpc.source().getHostAddress());
        Daemon.thread("muster-etcd-snapshot", () -> save(rpc, loop)).start();
    }

    private void save(Rpc rpc, Loop loop) {
        Runnable ending =
                () -> rpc.fail(Status.UNKNOWN.because("the snapshot was not sent whole; see the server's log"));
        try {
            Chunks chunks = new Chunks(rpc, loop);
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            OutputStream out = new BufferedOutputStream(new DigestOutputStream(chunks, digest), CHUNK_BYTES);
            loop.store().log().saveBackup(out);
            out.flush();
            out.write(new byte[Math.floorMod(-chunks.sent, BLOCK_BYTES)]);
            out.flush();
            chunks.write(digest.digest());
            ending = rpc::end;
        } catch (IOException | NoSuchAlgorithmException e) {
            logger.warn("A snapshot was not sent whole: {}", e.toString());
        } finally {
            sending.set(false);
            loop.execute(ending);
        }
    }

    /** Blocks while the client is behind. */
    private static final class Chunks extends OutputStream {
        private final Rpc rpc;
        private final Loop loop;
        long sent;

        Chunks(Rpc rpc, Loop loop) {
            this.rpc = rpc;
            this.loop = loop;
        }

        @Override
        public void write(int oneByte) throws IOException {
            write(new byte[] {(byte) oneByte});
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            SnapshotResponse chunk = SnapshotResponse.newBuilder()
                    .setBlob(ByteString.copyFrom(bytes, offset, length))
                    .build();
            CompletableFuture<Boolean> room = new CompletableFuture<>();
            loop.execute(() -> {
                rpc.onOver(() -> room.complete(false));
                rpc.onDrained(() -> room.complete(true));
                rpc.send(chunk);
                rpc.flush();
                if (!rpc.isBacklogged()) room.complete(true);
            });
            if (!room.completeOnTimeout(false, STALL_SECONDS, TimeUnit.SECONDS).join())
                throw new IOException("the client stopped reading");
            sent += length;
        }
    }
}
