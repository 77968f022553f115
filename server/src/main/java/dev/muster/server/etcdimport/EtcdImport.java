package dev.muster.server.etcdimport;

import dev.muster.etcd.api.Acknowledgement;
import dev.muster.etcd.api.KeyValue;
import dev.muster.etcd.api.LeaseGrantRequest;
import dev.muster.etcd.api.LeaseId;
import dev.muster.etcd.api.LeaseLeasesResponse;
import dev.muster.etcd.api.LeaseTimeToLiveRequest;
import dev.muster.etcd.api.LeaseTimeToLiveResponse;
import dev.muster.etcd.api.LoadRequest;
import dev.muster.etcd.api.Nothing;
import dev.muster.etcd.api.RangeResponse;
import dev.muster.server.Progress;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.io.IOException;
import java.io.OutputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;

/** One run. It only reads the source, and Muster shows nothing until it has everything. */
public final class EtcdImport {
    private static final int PART_BYTES = 1 << 20;
    private static final int LEASES_PER_PART = 10_000;

    private final EtcdClient source;
    private final EtcdClient target;
    private final Progress progress;
    private final Set<Long> leases = new HashSet<>();
    private final LoadRequest.Builder part =
            LoadRequest.newBuilder().setId(ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE));
    private final DigestOutputStream copied = digest();
    private long partBytes;
    private long keys;
    private long expired;

    /**
     * What was copied.
     *
     * @param revision the source's, at which the keys were read
     * @param expiredKeys left out, because their lease ended during the copy
     * @param sourceRevision the source's when the copy was done
     */
    public record Result(long keys, long leases, long expiredKeys, long revision, long sourceRevision) {}

    private EtcdImport(EtcdClient source, EtcdClient target, Consumer<String> progress) {
        this.source = source;
        this.target = target;
        this.progress = new Progress(progress);
    }

    /** Blocks. Returns only if what Muster serves was read back and is equal to what the source had. */
    public static Result copy(Endpoint source, Endpoint target, Consumer<String> progress)
            throws IOException, InterruptedException {
        Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
        try {
            return new EtcdImport(new EtcdClient(vertx, source), new EtcdClient(vertx, target), progress).run();
        } finally {
            vertx.close().await();
        }
    }

    private Result run() throws IOException, InterruptedException {
        RangeResponse all = Pages.count(source);
        long revision = all.getHeader().getRevision();
        progress.say("The source has %d keys at revision %d".formatted(all.getCount(), revision));
        part.setRevision(revision);
        // An empty part, so that a store that cannot take the import says so at once.
        send();
        copyLeases();
        for (var pages = new Pages(source, revision); pages.hasNext(); ) {
            for (KeyValue entry : pages.next()) add(entry);
            progress.nowAndThen(() -> "Copied %d of %d keys".formatted(keys, all.getCount()));
        }
        if (keys + expired != all.getCount())
            throw new IOException("the source counted %d keys but listed %d".formatted(all.getCount(), keys + expired));
        part.setLast(true);
        long imported = send();
        long sourceRevision = Pages.count(source).getHeader().getRevision();
        compare(imported);
        return new Result(keys, leases.size(), expired, revision, sourceRevision);
    }

    /** They are listed after the revision is chosen, so a key's lease is either here or has ended. */
    private void copyLeases() throws IOException, InterruptedException {
        LeaseLeasesResponse all = source.call(
                "/etcdserverpb.Lease/LeaseLeases", Nothing.getDefaultInstance(), LeaseLeasesResponse.parser());
        for (LeaseId lease : all.getLeasesList()) {
            long seconds = source.call(
                            "/etcdserverpb.Lease/LeaseTimeToLive",
                            LeaseTimeToLiveRequest.newBuilder()
                                    .setID(lease.getID())
                                    .build(),
                            LeaseTimeToLiveResponse.parser())
                    .getGrantedTTL();
            if (seconds == 0) continue;
            leases.add(lease.getID());
            part.addLeases(LeaseGrantRequest.newBuilder().setID(lease.getID()).setTTL(seconds));
            if (part.getLeasesCount() == LEASES_PER_PART) send();
            progress.nowAndThen(() -> "Copied %d of %d leases".formatted(leases.size(), all.getLeasesCount()));
        }
    }

    private void add(KeyValue entry) throws IOException, InterruptedException {
        if (entry.getLease() != 0 && !leases.contains(entry.getLease())) {
            expired++;
            return;
        }
        if (partBytes + entry.getSerializedSize() > PART_BYTES) send();
        part.addKvs(entry);
        partBytes += entry.getSerializedSize();
        entry.writeDelimitedTo(copied);
        keys++;
    }

    /** Returns Muster's revision. */
    private long send() throws IOException, InterruptedException {
        Acknowledgement reply = target.call("/muster.Import/Load", part.build(), Acknowledgement.parser());
        part.clearKvs().clearLeases().setPart(part.getPart() + 1);
        partBytes = 0;
        return reply.getHeader().getRevision();
    }

    /** At the import's own revision, which neither expiries nor new writes change. */
    private void compare(long revision) throws IOException, InterruptedException {
        DigestOutputStream found = digest();
        long count = 0;
        for (var pages = new Pages(target, revision); pages.hasNext(); ) {
            for (KeyValue entry : pages.next()) {
                entry.writeDelimitedTo(found);
                count++;
            }
            long soFar = count;
            progress.nowAndThen(() -> "Compared %d of %d keys".formatted(soFar, keys));
        }
        if (!MessageDigest.isEqual(
                found.getMessageDigest().digest(), copied.getMessageDigest().digest()))
            throw new IOException(
                    "the %d keys that Muster serves differ from the %d of the source".formatted(count, keys));
    }

    private static DigestOutputStream digest() {
        try {
            return new DigestOutputStream(OutputStream.nullOutputStream(), MessageDigest.getInstance("SHA-256"));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java has SHA-256", e);
        }
    }
}
