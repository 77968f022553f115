package dev.muster.zookeeper.port;

import dev.muster.zookeeper.wire.Code;
import dev.muster.zookeeper.wire.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLongArray;

/** One loop's requests by kind and outcome. Only that loop counts, so it needs no atomic step; any thread reads. */
@SuppressWarnings("EnumOrdinal") // places in an array that never leaves the process
public final class RequestCounts {
    private static final int CODES = Code.values().length;

    private final AtomicLongArray counts = new AtomicLongArray(Kind.values().length * CODES);

    /** Both names come from fixed lists, whatever a client sends. */
    public record Count(String operation, String outcome, long requests) {}

    private enum Kind {
        CREATE,
        DELETE,
        EXISTS,
        GET_DATA,
        SET_DATA,
        GET_ACL,
        SET_ACL,
        GET_CHILDREN,
        MULTI,
        MULTI_READ,
        SYNC,
        WATCHES,
        AUTH,
        PING,
        CLOSE_SESSION,
        OTHER
    }

    void add(int op, Code code) {
        int cell = cell(kindOf(op), code);
        counts.setOpaque(cell, counts.getPlain(cell) + 1);
    }

    /** Leaves out what has never happened. */
    static List<Count> sum(List<RequestCounts> loops) {
        List<Count> sums = new ArrayList<>();
        for (Kind kind : Kind.values()) {
            for (Code code : Code.values()) {
                long requests = 0;
                for (RequestCounts loop : loops) requests += loop.counts.getOpaque(cell(kind, code));
                if (requests > 0) sums.add(new Count(label(kind), label(code), requests));
            }
        }
        return sums;
    }

    private static int cell(Kind kind, Code code) {
        return kind.ordinal() * CODES + code.ordinal();
    }

    private static String label(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    private static Kind kindOf(int op) {
        return switch (op) {
            case Op.CREATE, Op.CREATE_2, Op.CREATE_CONTAINER, Op.CREATE_TTL -> Kind.CREATE;
            case Op.DELETE -> Kind.DELETE;
            case Op.EXISTS -> Kind.EXISTS;
            case Op.GET_DATA -> Kind.GET_DATA;
            case Op.SET_DATA -> Kind.SET_DATA;
            case Op.GET_ACL -> Kind.GET_ACL;
            case Op.SET_ACL -> Kind.SET_ACL;
            case Op.GET_CHILDREN, Op.GET_CHILDREN_2 -> Kind.GET_CHILDREN;
            case Op.MULTI -> Kind.MULTI;
            case Op.MULTI_READ -> Kind.MULTI_READ;
            case Op.SYNC -> Kind.SYNC;
            case Op.ADD_WATCH, Op.CHECK_WATCHES, Op.REMOVE_WATCHES, Op.SET_WATCHES, Op.SET_WATCHES_2 -> Kind.WATCHES;
            case Op.AUTH, Op.SASL -> Kind.AUTH;
            case Op.PING -> Kind.PING;
            case Op.CLOSE_SESSION -> Kind.CLOSE_SESSION;
            default -> Kind.OTHER;
        };
    }
}
