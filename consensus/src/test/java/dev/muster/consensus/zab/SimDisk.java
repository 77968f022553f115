package dev.muster.consensus.zab;

import dev.muster.consensus.proto.Members;
import dev.muster.consensus.proto.NodeState;
import dev.muster.consensus.proto.SnapshotHeader;
import dev.muster.consensus.store.Entry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.LongStream;

/** What is durable on one simulated node. */
final class SimDisk {
    NodeState state;
    SnapshotHeader snapshot;
    /** Is not synced, so a crash may take it back. */
    long watermark;

    private long first = 1;
    private final List<Entry> log = new ArrayList<>();

    SimDisk(String id, List<String> founders) {
        state = NodeState.newBuilder().setNodeId(id).build();
        snapshot = SnapshotHeader.newBuilder()
                .setMembers(Members.newBuilder().addAllVoters(founders.contains(id) ? founders : List.of()))
                .build();
    }

    long last() {
        return first + log.size() - 1;
    }

    Entry read(long index) {
        return index < first || index > last() ? null : log.get((int) (index - first));
    }

    /** As far as the log has them. */
    List<Entry> read(long firstIndex, long lastIndex) {
        return LongStream.rangeClosed(firstIndex, lastIndex)
                .mapToObj(this::read)
                .takeWhile(Objects::nonNull)
                .toList();
    }

    boolean holds(long index, long epoch) {
        return index <= snapshot.getIndex()
                || (read(index) != null && read(index).term() == epoch);
    }

    Stored open() {
        if (first <= snapshot.getIndex()
                && (read(snapshot.getIndex()) == null
                        || read(snapshot.getIndex()).term() != snapshot.getTerm())) dropLog();
        Map<Long, Long> epochs = new HashMap<>();
        long epoch = 0;
        for (Entry entry : log) {
            if (entry.term() != epoch) epochs.put(entry.index(), entry.term());
            epoch = entry.term();
        }
        List<Entry> members =
                log.stream().filter(entry -> entry.kind() == Entry.Kind.MEMBERS).toList();
        return new Stored(state, snapshot, first, last(), watermark, epochs, members);
    }

    void dropLog() {
        log.clear();
        first = snapshot.getIndex() + 1;
    }

    void write(Write write) {
        if (write instanceof Write.Append append) {
            Violation.unless(append.entries().get(0).index() == last() + 1, "order: a gap in the log");
            log.addAll(append.entries());
        } else if (write instanceof Write.Truncate truncate) {
            Violation.unless(truncate.lastKept() >= watermark, "durability: a committed entry is truncated");
            log.subList((int) (truncate.lastKept() + 1 - first), log.size()).clear();
        } else if (write instanceof Write.Trim trim) {
            Violation.unless(trim.firstKept() <= snapshot.getIndex() + 1, "durability: a trim beyond the snapshot");
            if (trim.firstKept() <= first) return;
            log.subList(0, (int) (trim.firstKept() - first)).clear();
            first = trim.firstKept();
        } else if (write instanceof Write.Promise promise) {
            state = state.toBuilder()
                    .setTerm(promise.epoch())
                    .setVotedFor(promise.leader())
                    .build();
        } else if (write instanceof Write.Adopt adopt) {
            state = state.toBuilder().setCurrentEpoch(adopt.epoch()).build();
        }
    }
}
