package dev.muster.consensus.zab;

import dev.muster.consensus.proto.NodeState;
import dev.muster.consensus.proto.SnapshotHeader;
import dev.muster.consensus.store.Entry;
import dev.muster.consensus.store.Storage;
import dev.muster.consensus.store.WriteAheadLog;
import java.util.List;
import java.util.Map;

/**
 * What a node's files hold as it starts. The log goes on from the snapshot, or overlaps it.
 *
 * @param snapshot of index 0, with the founders as members, if there is none
 * @param epochsByFirstIndex where in the log each epoch begins
 */
record Stored(
        NodeState state,
        SnapshotHeader snapshot,
        long firstIndex,
        long lastIndex,
        long commitIndex,
        Map<Long, Long> epochsByFirstIndex,
        List<Entry> membersEntries) {

    static Stored in(Storage storage) {
        WriteAheadLog log = storage.log();
        return new Stored(
                storage.state().get(),
                storage.snapshot().toBuilder()
                        .setMembers(storage.membersBeforeLog())
                        .build(),
                log.firstIndex(),
                log.lastIndex(),
                log.commitIndex(),
                log.termsByFirstIndex(),
                log.membersEntries());
    }
}
