package dev.muster.acceptance.zookeeper;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.jute.InputArchive;
import org.apache.jute.Record;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.ClientInfo;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.proto.Create2Response;
import org.apache.zookeeper.proto.CreateResponse;
import org.apache.zookeeper.proto.ErrorResponse;
import org.apache.zookeeper.proto.ExistsResponse;
import org.apache.zookeeper.proto.GetACLResponse;
import org.apache.zookeeper.proto.GetAllChildrenNumberResponse;
import org.apache.zookeeper.proto.GetChildren2Response;
import org.apache.zookeeper.proto.GetChildrenResponse;
import org.apache.zookeeper.proto.GetDataResponse;
import org.apache.zookeeper.proto.GetEphemeralsResponse;
import org.apache.zookeeper.proto.MultiHeader;
import org.apache.zookeeper.proto.SetACLResponse;
import org.apache.zookeeper.proto.SetDataResponse;
import org.apache.zookeeper.proto.SyncResponse;
import org.apache.zookeeper.proto.WhoAmIResponse;

/** Reads the bodies of replies, and takes out of them what two right servers may differ in. */
final class Replies {
    private Replies() {}

    static <R extends Record> R read(R record, InputArchive in) throws IOException {
        record.deserialize(in, "");
        return record;
    }

    static List<Record> body(int op, InputArchive in) throws IOException {
        if (op != OpCode.multi && op != OpCode.multiRead) {
            Record record = empty(op);
            return record == null ? List.of() : List.of(read(record, in));
        }
        List<Record> records = new ArrayList<>();
        while (true) {
            MultiHeader step = read(new MultiHeader(), in);
            records.add(step);
            if (step.getDone()) return records;
            records.addAll(body(step.getType(), in));
        }
    }

    private static Record empty(int op) {
        return switch (op) {
            case OpCode.create -> new CreateResponse();
            case OpCode.create2, OpCode.createContainer, OpCode.createTTL -> new Create2Response();
            case OpCode.exists -> new ExistsResponse();
            case OpCode.getData -> new GetDataResponse();
            case OpCode.setData -> new SetDataResponse();
            case OpCode.getACL -> new GetACLResponse();
            case OpCode.setACL -> new SetACLResponse();
            case OpCode.getChildren -> new GetChildrenResponse();
            case OpCode.getChildren2 -> new GetChildren2Response();
            case OpCode.sync -> new SyncResponse();
            case OpCode.getEphemerals -> new GetEphemeralsResponse();
            case OpCode.getAllChildrenNumber -> new GetAllChildrenNumberResponse();
            case OpCode.whoAmI -> new WhoAmIResponse();
            case OpCode.addWatch, OpCode.error -> new ErrorResponse();
            default -> null;
        };
    }

    /** Times go, a session's id becomes its place in {@code sessions}, and lists that have no promised order are sorted. */
    static String describe(Wire.Reply reply, List<Long> sessions) {
        Stream<String> records = reply.body().stream().map(record -> {
            Stat stat = statOf(record);
            if (stat != null) {
                stat.setCtime(Long.signum(stat.getCtime()));
                stat.setMtime(Long.signum(stat.getMtime()));
                if (stat.getEphemeralOwner() != 0)
                    stat.setEphemeralOwner(1000L + sessions.indexOf(stat.getEphemeralOwner()));
            }
            if (record instanceof GetChildrenResponse list) Collections.sort(list.getChildren());
            if (record instanceof GetChildren2Response list) Collections.sort(list.getChildren());
            if (record instanceof GetEphemeralsResponse list) Collections.sort(list.getEphemerals());
            if (record instanceof GetACLResponse list) list.getAcl().sort(Comparator.comparing(ACL::toString));
            if (record instanceof WhoAmIResponse list)
                list.getClientInfo().sort(Comparator.comparing(ClientInfo::toString));
            boolean noData = record instanceof GetDataResponse data && data.getData() == null;
            return record.toString().replace("\n", "") + (noData ? " with null data" : "");
        });
        return "error %d at %d %s"
                .formatted(reply.header().getErr(), reply.header().getZxid(), records.toList());
    }

    private static Stat statOf(Record record) {
        if (record instanceof Create2Response reply) return reply.getStat();
        if (record instanceof ExistsResponse reply) return reply.getStat();
        if (record instanceof GetDataResponse reply) return reply.getStat();
        if (record instanceof SetDataResponse reply) return reply.getStat();
        if (record instanceof GetACLResponse reply) return reply.getStat();
        if (record instanceof SetACLResponse reply) return reply.getStat();
        return record instanceof GetChildren2Response reply ? reply.getStat() : null;
    }
}
