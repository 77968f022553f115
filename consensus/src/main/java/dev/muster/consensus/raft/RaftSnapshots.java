package dev.muster.consensus.raft;

import com.alipay.sofa.jraft.entity.RaftOutter;
import com.alipay.sofa.jraft.option.SnapshotCopierOptions;
import com.alipay.sofa.jraft.storage.SnapshotStorage;
import com.alipay.sofa.jraft.storage.SnapshotThrottle;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotCopier;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotReader;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotWriter;
import com.google.protobuf.Message;
import dev.muster.consensus.proto.SnapshotHeader;
import dev.muster.consensus.store.Storage;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * JRaft's view of the snapshot file. Its readers and writers carry only a position in the log: the replica reads and
 * writes the bytes. The first snapshot that JRaft opens is not the file but the commit watermark, which the replica has
 * reached already, so JRaft replays nothing and a node without a quorum does not fall back.
 */
final class RaftSnapshots implements SnapshotStorage {
    private final Storage storage;
    private final AtomicReference<@Nullable SnapshotHeader> startingPoint;

    RaftSnapshots(Storage storage) throws IOException {
        this.storage = storage;
        startingPoint = new AtomicReference<>(storage.committed());
    }

    @Override
    public @Nullable SnapshotReader open() {
        SnapshotHeader start = startingPoint.getAndSet(null);
        SnapshotHeader header = start != null ? start : storage.snapshot();
        return header.getIndex() == 0 ? null : new Position(header);
    }

    @Override
    public SnapshotWriter create() {
        return new Writer();
    }

    @Override
    public @Nullable SnapshotCopier startToCopyFrom(String uri, SnapshotCopierOptions options) {
        return null;
    }

    @Override
    public SnapshotReader copyFrom(String uri, SnapshotCopierOptions options) {
        throw new UnsupportedOperationException("JRaft copies through startToCopyFrom");
    }

    @Override
    public boolean init(Void none) {
        return true;
    }

    @Override
    public void shutdown() {}

    @Override
    public boolean setFilterBeforeCopyRemote() {
        return false;
    }

    @Override
    public void setSnapshotThrottle(SnapshotThrottle throttle) {}

    private static final class Position extends SnapshotReader {
        private final SnapshotHeader header;

        Position(SnapshotHeader header) {
            this.header = header;
        }

        @Override
        public RaftOutter.SnapshotMeta load() {
            return Codec.meta(header);
        }

        @Override
        public String generateURIForCopy() {
            return "";
        }

        @Override
        public String getPath() {
            return "";
        }

        @Override
        public Set<String> listFiles() {
            return Set.of();
        }

        @Override
        public @Nullable Message getFileMeta(String name) {
            return null;
        }

        @Override
        public boolean init(Void none) {
            return true;
        }

        @Override
        public void shutdown() {}

        @Override
        public void close() {}
    }

    private static final class Writer extends SnapshotWriter {
        @Override
        public boolean saveMeta(RaftOutter.SnapshotMeta meta) {
            return true;
        }

        @Override
        public boolean addFile(String name, Message meta) {
            return false;
        }

        @Override
        public boolean removeFile(String name) {
            return false;
        }

        @Override
        public void close(boolean keepDataOnError) {}

        @Override
        public void close() {}

        @Override
        public void shutdown() {}

        @Override
        public boolean init(Void none) {
            return true;
        }

        @Override
        public @Nullable Message getFileMeta(String name) {
            return null;
        }

        @Override
        public Set<String> listFiles() {
            return Set.of();
        }

        @Override
        public String getPath() {
            return "";
        }
    }
}
