package dev.muster.cluster;

import java.util.HexFormat;

/** Names a node for as long as its data folder lasts, whatever its address. */
public record NodeId(long value) implements Comparable<NodeId> {
    public static NodeId random() {
        return new NodeId(RandomIds.next());
    }

    public static NodeId parse(String hex) {
        return new NodeId(HexFormat.fromHexDigitsToLong(hex));
    }

    @Override
    public int compareTo(NodeId other) {
        return Long.compare(value, other.value);
    }

    @Override
    public String toString() {
        return HexFormat.of().toHexDigits(value);
    }
}
