package dev.muster.nacos.wire;

import com.google.protobuf.ByteString;
import dev.muster.naming.Instance;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Instances as a JSON array, in pieces that the next version of the list takes over if they are unchanged. While a large
 * service fills, every subscriber is given a version of its own; these then share their memory and the work of writing
 * it. Immutable.
 */
final class HostArray {
    private static final ByteString START = ByteString.copyFromUtf8("[");
    private static final ByteString END = ByteString.copyFromUtf8("]");

    static final HostArray EMPTY = new HostArray(Map.of(), START.concat(END));

    /** Two to this power is the average number of instances in a piece. */
    private static final int PIECE_BITS = 6;

    private static final int SCRAMBLE = 0x9E3779B9;

    /** In its JSON, a comma precedes each instance. */
    private record Piece(List<Instance> instances, ByteString json) {}

    private final Map<Instance, Piece> byFirst;
    private final ByteString json;

    private HostArray(Map<Instance, Piece> byFirst, ByteString json) {
        this.byFirst = byFirst;
        this.json = json;
    }

    ByteString json() {
        return json;
    }

    /** Another list of the same service. */
    HostArray next(String groupedName, List<Instance> instances) {
        if (instances.isEmpty()) return EMPTY;
        Map<Instance, Piece> pieces = new HashMap<>();
        List<ByteString> parts = new ArrayList<>();
        int start = 0;
        for (int end = 1; end <= instances.size(); end++) {
            if (end < instances.size() && !startsPiece(instances.get(end))) continue;
            List<Instance> wanted = instances.subList(start, end);
            Piece piece = byFirst.get(wanted.get(0));
            if (piece == null || !piece.instances.equals(wanted)) piece = write(groupedName, wanted);
            pieces.put(wanted.get(0), piece);
            parts.add(piece.json);
            start = end;
        }
        return new HostArray(
                pieces, START.concat(ByteString.copyFrom(parts).substring(1)).concat(END));
    }

    /** By the address and not by the position, so that an instance that leaves shifts no other piece. */
    private static boolean startsPiece(Instance instance) {
        return (instance.endpoint().hashCode() * SCRAMBLE) >>> (Integer.SIZE - PIECE_BITS) == 0;
    }

    private static Piece write(String groupedName, List<Instance> instances) {
        return new Piece(List.copyOf(instances), Json.value(out -> {
            out.setRootValueSeparator(null);
            for (Instance instance : instances) {
                out.writeRaw(',');
                out.writeStartObject();
                ServiceLists.host(out, groupedName, instance);
                out.writeEndObject();
            }
        }));
    }
}
