package dev.muster.consensus;

import dev.muster.cluster.Identity;
import dev.muster.consensus.proto.NodeState;
import dev.muster.consensus.store.Disk;
import dev.muster.consensus.store.Storage;
import dev.muster.consensus.store.StorageException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Opens a log's files, if they suit the node that asks and the way it is to run. */
final class LogFolder {
    private LogFolder() {}

    static Storage open(Path dir, Identity identity, LogOptions options, Disk disk, boolean clustered)
            throws IOException {
        boolean inCluster = identity.clusterId().isPresent();
        String engine = options.engine().word();
        Storage storage = openAs(engine, dir, identity, options, disk);
        try {
            String stored = storage.state().get().getEngine();
            boolean isBlank = !inCluster && !storage.holdsCommands();
            // It has stored nothing, so it may found or join like an empty node, and with either engine.
            if (isBlank && !storage.isEmpty() && (clustered || !stored.equals(engine))) {
                storage.closeAndErase();
                storage = openAs(engine, dir, identity, options, disk);
            }
            if (!isBlank && !stored.isEmpty()) checkEngine(dir, stored, engine);
            if (!clustered) prepareToRunAlone(storage, inCluster);
            if (!stored.equals(engine)) storage.state().update(state -> state.setEngine(engine));
            return storage;
        } catch (IOException e) {
            storage.close();
            throw e;
        }
    }

    /** A new log for a backup to be put in. Its first start decides the engine. */
    static Storage create(Path dir, Disk disk) throws IOException {
        return openAs("", dir, Identity.open(dir), LogOptions.defaults(), disk);
    }

    private static Storage openAs(String engine, Path dir, Identity identity, LogOptions options, Disk disk)
            throws IOException {
        String nodeId = identity.nodeId().toString();
        // A node that has been in a cluster may have voted there, so it must not begin again under the same id.
        NodeState initial = identity.clusterId().isPresent()
                ? null
                : NodeState.newBuilder().setEngine(engine).setNodeId(nodeId).build();
        Storage storage = Storage.open(dir, initial, options.segmentBytes(), disk);
        String stored = storage.nodeId();
        if (stored.equals(nodeId)) return storage;
        storage.close();
        throw StorageException.damaged(
                dir, "its log is that of node " + stored + ", but its identity file was lost or replaced");
    }

    private static void checkEngine(Path dir, String stored, String wanted) throws StorageException {
        if (stored.equals(wanted)) return;
        if (Stream.of(EngineKind.values()).noneMatch(kind -> kind.word().equals(stored)))
            throw StorageException.newer(dir, "the engine " + stored);
        throw new StorageException(
                dir + " was created with muster.consensus=" + stored + ", and this node is set to " + wanted,
                "Set it to " + stored + "; to change the engine, save a snapshot and restore it into a new cluster");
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
