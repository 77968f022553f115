package dev.muster.zookeeper.tree;

import dev.muster.zookeeper.wire.Body;
import dev.muster.zookeeper.wire.Code;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one command did.
 *
 * @param tree as it left it
 * @param author the connection that waits for the reply, or 0
 * @param ousted a connection that has lost its session, {@link #EVERYONE} but the author, or 0
 * @param warning for the operator of the author's node
 */
public record Step(
        Tree tree,
        List<Change> changes,
        long author,
        Code code,
        Body reply,
        long ousted,
        @Nullable String warning) {
    /** The tree has changed in ways that the step does not list, so no watch can be trusted. */
    public static final long EVERYONE = -1;

    public static Step jumpTo(Tree tree) {
        return new Step(tree, List.of(), 0, Code.OK, Body.NONE, EVERYONE, null);
    }

    /** Whether the author has lost its session or one of its earlier writes, so that its connection must close. */
    public boolean isFenced() {
        return code == Code.SESSION_EXPIRED || code == Code.SESSION_MOVED || code == Code.CONNECTION_LOSS;
    }
}
