package dev.muster.consensus.raft;

import com.alipay.sofa.jraft.entity.RaftOutter;
import com.alipay.sofa.jraft.error.RaftError;
import com.alipay.sofa.jraft.option.SnapshotCopierOptions;
import com.alipay.sofa.jraft.storage.SnapshotStorage;
import com.alipay.sofa.jraft.storage.SnapshotThrottle;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotCopier;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotReader;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotWriter;
import com.google.protobuf.Message;
import dev.muster.consensus.group.SnapshotTransfer;
import dev.muster.consensus.proto.SnapshotHeader;
import dev.muster.consensus.store.Storage;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * JRaft's view of the snapshot file. Its readers and writers carry only a position in the log: the replica reads and
 * writes the bytes, and {@link SnapshotTransfer} moves them between nodes.
 */
final class RaftSnapshots implements SnapshotStorage {
    private final Storage storage;
    private final SnapshotTransfer transfer;

    RaftSnapshots(Storage storage, SnapshotTransfer transfer) {
        this.storage = storage;
        this.transfer = transfer;
    }

    @Override
    public @Nullable SnapshotReader open() {
        SnapshotHeader header = storage.snapshot();
        return header.getIndex() == 0 ? null : new Position(storage.nodeId(), header);
    }

    @Override
    public SnapshotWriter create() {
        return new Writer();
    }

    @Override
    public SnapshotCopier startToCopyFrom(String uri, SnapshotCopierOptions options) {
        List<String> nodeAndIndex = List.of(uri.split("/", 2));
        return new Copier(nodeAndIndex.get(0), Long.parseLong(nodeAndIndex.get(1)));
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

    /** Copies on the thread that joins it. */
    private final class Copier extends SnapshotCopier {
        private final String leader;
        private final long index;
        private volatile boolean cancelled;
        private boolean finished;

        Copier(String leader, long index) {
            this.leader = leader;
            this.index = index;
        }

        @Override
        public synchronized void join() {
            if (finished) return;
            finished = true;
            // Any status but EIO, which would fail the node: the leader offers the snapshot again.
            if (!transfer.fetch(leader, index, () -> cancelled))
                setError(RaftError.EAGAIN, "the snapshot was not copied");
        }

        @Override
        public @Nullable SnapshotReader getReader() {
            return isOk() ? open() : null;
        }

        @Override
        public void cancel() {
            cancelled = true;
        }

        @Override
        public void start() {}

        @Override
        public void close() {}
    }

    private static final class Position extends SnapshotReader {
        private final String nodeId;
        private final SnapshotHeader header;

        Position(String nodeId, SnapshotHeader header) {
            this.nodeId = nodeId;
            this.header = header;
        }

        @Override
        public RaftOutter.SnapshotMeta load() {
            return Codec.meta(header);
        }

        @Override
        public String generateURIForCopy() {
            return nodeId + "/" + header.getIndex();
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
