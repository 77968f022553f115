package dev.muster.consensus.raft;

import com.alipay.sofa.jraft.entity.LogEntry;
import com.alipay.sofa.jraft.option.LogStorageOptions;
import com.alipay.sofa.jraft.storage.LogStorage;
import dev.muster.consensus.store.Entry;
import dev.muster.consensus.store.WriteAheadLog;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** JRaft's view of the write-ahead log, which outlives it. */
final class RaftLog implements LogStorage {

    private final WriteAheadLog log;
    private final Attempts attempts;

    RaftLog(WriteAheadLog log, Attempts attempts) {
        this.log = log;
        this.attempts = attempts;
    }

    @Override
    public boolean init(LogStorageOptions options) {
        return attempts.succeeds(() -> {
            for (Entry entry : log.membersEntries()) {
                options.getConfigurationManager().add(Codec.configuration(entry));
            }
        });
    }

    @Override
    public void shutdown() {}

    @Override
    public long getFirstLogIndex() {
        return log.firstIndex();
    }

    @Override
    public long getLastLogIndex() {
        return log.lastIndex();
    }

    @Override
    public @Nullable LogEntry getEntry(long index) {
        try {
            Entry entry = log.read(index);
            return entry == null ? null : Codec.logEntry(entry);
        } catch (IOException e) {
            attempts.events().failed(e);
            return null;
        }
    }

    @Override
    @Deprecated
    public long getTerm(long index) {
        return log.term(index);
    }

    @Override
    public boolean appendEntry(LogEntry entry) {
        return appendEntries(List.of(entry)) == 1;
    }

    @Override
    public int appendEntries(List<LogEntry> entries) {
        List<Entry> stored = new ArrayList<>(entries.size());
        for (LogEntry entry : entries) stored.add(Codec.entry(entry));
        return attempts.succeeds(() -> log.append(stored)) ? entries.size() : 0;
    }

    @Override
    public boolean truncatePrefix(long firstIndexKept) {
        return attempts.succeeds(() -> log.trimBefore(firstIndexKept));
    }

    @Override
    public boolean truncateSuffix(long lastIndexKept) {
        return attempts.succeeds(() -> log.truncateAfter(lastIndexKept));
    }

    @Override
    public boolean reset(long nextLogIndex) {
        return attempts.succeeds(() -> log.restartAt(nextLogIndex));
    }
}
