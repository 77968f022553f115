package dev.muster.nacos.grpc.fuzzy;

import dev.muster.access.Resource;
import java.util.List;

/** One push of a fuzzy watch. Only a {@link Kind#FIRST_BATCH} or {@link Kind#LATER_BATCH} has more than one key. */
public record Notice(Kind kind, List<Resource> keys) {
    public enum Kind {
        FIRST_BATCH,
        /** The client now has all that matched when it began to watch. */
        COMPLETE,
        LATER_BATCH,
        ADDED,
        /** Never in a batch, where the SDK's naming client would take it for an addition. */
        REMOVED
    }
}
