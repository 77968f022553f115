package dev.muster.consensus;

import dev.muster.cluster.Identity;
import dev.muster.consensus.proto.NodeState;
import dev.muster.consensus.raft.RaftEngine;
import dev.muster.consensus.store.Disk;
import dev.muster.consensus.store.Storage;
import dev.muster.consensus.store.StorageException;
import java.io.IOException;
import java.nio.file.Path;

/** Opens a log's files, if they suit the node that asks and the way it is to run. */
final class LogFolder {
    private LogFolder() {}

    static Storage open(Path dir, Identity identity, LogOptions options, Disk disk, boolean clustered)
            throws IOException {
        String nodeId = identity.nodeId().toString();
        boolean inCluster = identity.clusterId().isPresent();
        // A node that has been in a cluster may have voted there, so it must not begin again under the same id.
        NodeState initial = inCluster
                ? null
                : NodeState.newBuilder()
                        .setEngine(RaftEngine.NAME)
                        .setNodeId(nodeId)
                        .build();
        Storage storage = Storage.open(dir, initial, options.segmentBytes(), disk);
        try {
            check(storage, nodeId);
            if (!clustered) prepareToRunAlone(storage, inCluster);
        } catch (IOException e) {
            storage.close();
            throw e;
        }
        if (!clustered || inCluster || storage.isEmpty() || storage.holdsCommands()) return storage;
        // It once ran alone and stored nothing, so it may found or join like an empty node.
        storage.closeAndErase();
        return Storage.open(dir, initial, options.segmentBytes(), disk);
    }

    private static void check(Storage storage, String nodeId) throws StorageException {
        NodeState state = storage.state().get();
        if (!state.getEngine().equals(RaftEngine.NAME)) {
            throw StorageException.newer(storage.folder(), "the engine " + state.getEngine());
        }
        if (!state.getNodeId().equals(nodeId)) {
            throw StorageException.damaged(
                    storage.folder(),
                    "its log is that of node " + state.getNodeId() + ", but its identity file was lost or replaced");
        }
    }

    private static void prepareToRunAlone(Storage storage, boolean inCluster) throws IOException {
        if (storage.isSoleVoter()) return;
        if (inCluster) {
            throw new StorageException(
                    storage.folder() + " belongs to a node of a cluster, and alone it would part from the others' data",
                    "Start it in cluster mode, or restore a backup into an empty folder");
        }
        storage.state().update(state -> state.clearFounders().putFounders(storage.nodeId(), ""));
    }
}
