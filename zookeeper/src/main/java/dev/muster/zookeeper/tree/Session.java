package dev.muster.zookeeper.tree;

import com.google.protobuf.ByteString;
import org.pcollections.TreePSet;

/**
 * A client's session, which belongs to the cluster.
 *
 * @param holder names the connection that opened it or resumed it last
 * @param writes how many of the holder's writes have been applied
 * @param ephemerals their paths
 */
public record Session(ByteString password, int timeoutMs, long holder, long writes, TreePSet<String> ephemerals) {
    Session wrote() {
        return new Session(password, timeoutMs, holder, writes + 1, ephemerals);
    }

    Session with(TreePSet<String> fresh) {
        return new Session(password, timeoutMs, holder, writes, fresh);
    }

    /** Without the password. */
    @Override
    public String toString() {
        return "a session of " + timeoutMs + " ms with " + ephemerals;
    }
}
