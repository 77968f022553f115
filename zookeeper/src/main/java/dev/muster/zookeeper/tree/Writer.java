package dev.muster.zookeeper.tree;

import dev.muster.zookeeper.acl.Acl;
import dev.muster.zookeeper.acl.Caller;
import dev.muster.zookeeper.format.Stored.Write;
import dev.muster.zookeeper.wire.Body;
import dev.muster.zookeeper.wire.Code;
import dev.muster.zookeeper.wire.JuteInput;
import dev.muster.zookeeper.wire.Op;
import dev.muster.zookeeper.wire.Refusal;
import dev.muster.zookeeper.wire.Steps;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.jute.Record;
import org.apache.zookeeper.proto.CheckVersionRequest;
import org.apache.zookeeper.proto.Create2Response;
import org.apache.zookeeper.proto.CreateRequest;
import org.apache.zookeeper.proto.CreateResponse;
import org.apache.zookeeper.proto.CreateTTLRequest;
import org.apache.zookeeper.proto.DeleteRequest;
import org.apache.zookeeper.proto.SetACLRequest;
import org.apache.zookeeper.proto.SetACLResponse;
import org.apache.zookeeper.proto.SetDataRequest;
import org.apache.zookeeper.proto.SetDataResponse;
import org.jspecify.annotations.Nullable;

/** Runs one write of a session on a draft. It checks in ZooKeeper's order, so that the same error wins. */
final class Writer {
    private static final int EPHEMERAL = 1;
    private static final int SEQUENTIAL = 2;
    private static final int EPHEMERAL_SEQUENTIAL = 3;
    private static final int CONTAINER = 4;
    private static final int TTL = 5;
    private static final int TTL_SEQUENTIAL = 6;
    static final long MAX_TTL_MS = (1L << 40) - 1;

    /** A multi has failed. That is no error in the reply's header: the body says which step it was. */
    static final class Aborted extends Exception {
        private static final long serialVersionUID = 1;

        final transient Body reply;

        Aborted(Body reply) {
            super(null, null, false, false);
            this.reply = reply;
        }
    }

    private record Operation(int op, Record request) {}

    private final Draft draft;
    private final SharedAcls acls;
    private final long session;
    private final Write write;
    private final Caller caller;
    private final long bytesBefore;

    Writer(Draft draft, SharedAcls acls, long session, Write write) {
        this.draft = draft;
        this.acls = acls;
        this.session = session;
        this.write = write;
        caller = Caller.from(write.getCaller());
        bytesBefore = draft.bytes();
    }

    /** After a failure the draft is of no use. */
    Body run(JuteInput in) throws IOException, Aborted {
        return write.getOp() == Op.MULTI ? multi(in) : perform(parse(write.getOp(), in));
    }

    private static Operation parse(int op, JuteInput in) throws IOException {
        Record request = switch (op) {
            case Op.CREATE, Op.CREATE_2, Op.CREATE_CONTAINER -> new CreateRequest();
            case Op.CREATE_TTL -> new CreateTTLRequest();
            case Op.DELETE -> new DeleteRequest();
            case Op.SET_DATA -> new SetDataRequest();
            case Op.SET_ACL -> new SetACLRequest();
            case Op.CHECK -> new CheckVersionRequest();
            default -> throw new Refusal(Code.MARSHALLING);
        };
        return new Operation(op, in.read(request));
    }

    private Body multi(JuteInput in) throws IOException, Aborted {
        List<Operation> steps = new ArrayList<>();
        for (int op = Steps.next(in); op != Steps.END; op = Steps.next(in)) {
            if (op == Op.SET_ACL) throw new Refusal(Code.MARSHALLING);
            Operation step = parse(op, in);
            // Only in a multi do the flags alone make a container.
            boolean container = step.request instanceof CreateRequest create && create.getFlags() == CONTAINER;
            steps.add(container ? new Operation(Op.CREATE_CONTAINER, step.request) : step);
        }
        List<Body> results = new ArrayList<>();
        try {
            for (Operation step : steps) {
                boolean withStat = step.op == Op.CREATE_CONTAINER || step.op == Op.CREATE_TTL;
                results.add(Steps.result(withStat ? Op.CREATE_2 : step.op, perform(step)));
            }
        } catch (Refusal refusal) {
            List<Body> errors = new ArrayList<>(Collections.nCopies(results.size(), Steps.error(Code.OK)));
            errors.add(Steps.error(Refusal.codeOf(refusal)));
            errors.addAll(Collections.nCopies(steps.size() - errors.size(), Steps.error(Code.RUNTIME_INCONSISTENCY)));
            throw new Aborted(Steps.all(errors));
        }
        return Steps.all(results);
    }

    private Body perform(Operation operation) throws Refusal {
        Record request = operation.request;
        Body reply = Body.NONE;
        if (request instanceof SetDataRequest set) reply = setData(set);
        else if (request instanceof CreateRequest plain) {
            reply = create(
                    operation.op,
                    new CreateTTLRequest(plain.getPath(), plain.getData(), plain.getAcl(), plain.getFlags(), -1));
        } else if (request instanceof CreateTTLRequest timed) reply = create(operation.op, timed);
        else if (request instanceof DeleteRequest delete) delete(delete);
        else if (request instanceof SetACLRequest set) reply = setAcl(set);
        else if (request instanceof CheckVersionRequest check) check(check);
        requireRoom(draft, bytesBefore, write);
        return reply;
    }

    /** A write that takes no more room always passes, so that a full tree can be cleared. */
    static void requireRoom(Draft draft, long bytesBefore, Write write) throws Refusal {
        if (draft.bytes() <= Math.max(bytesBefore, write.getQuotaBytes())) return;
        draft.warn("ZooKeeper writes are refused, as the znodes would take more than " + write.getQuotaBytes()
                + " bytes; delete some, or raise muster.zookeeper.quota-bytes and the heap");
        throw new Refusal(Code.QUOTA_EXCEEDED);
    }

    private Body create(int op, CreateTTLRequest request) throws Refusal {
        int flags = request.getFlags();
        long owner = owner(op, flags, request.getTtl());
        String asked = JuteInput.given(request.getPath());
        String parentPath = Paths.parentOf(asked);
        Acl acl = Acl.requested(request.getAcl(), caller);
        Znode parent = draft.root().require(parentPath);
        parent.acl().require(caller, Acl.CREATE);
        boolean sequential = flags == SEQUENTIAL || flags == EPHEMERAL_SEQUENTIAL || flags == TTL_SEQUENTIAL;
        String path = Paths.checked(sequential ? Paths.sequential(asked, parent.creates()) : asked);
        if (draft.root().find(path) != null) throw new Refusal(Code.NODE_EXISTS);
        if (parent.owner() > 0) throw new Refusal(Code.NO_CHILDREN_FOR_EPHEMERALS);
        Quotas.check(draft, path, 1, lengthOf(request.getData()), write.getEnforceQuota());
        Znode node = draft.create(path, request.getData(), acls.share(acl), owner);
        return Body.of(op == Op.CREATE ? new CreateResponse(path) : new Create2Response(path, node.stat()));
    }

    private long owner(int op, int flags, long ttl) throws Refusal {
        boolean timed = flags == TTL || flags == TTL_SEQUENTIAL;
        if (flags < 0 || flags > TTL_SEQUENTIAL || (timed ? ttl <= 0 || ttl > MAX_TTL_MS : ttl >= 0)) {
            throw new Refusal(Code.BAD_ARGUMENTS);
        }
        if (timed) return -ttl;
        if (op == Op.CREATE_CONTAINER) return Znode.CONTAINER;
        return flags == EPHEMERAL || flags == EPHEMERAL_SEQUENTIAL ? session : 0;
    }

    private void delete(DeleteRequest request) throws Refusal {
        String path = JuteInput.given(request.getPath());
        if (Paths.isBuiltIn(path)) throw new Refusal(Code.BAD_ARGUMENTS);
        draft.root().require(Paths.parentOf(path)).acl().require(caller, Acl.DELETE);
        Znode node = draft.root().require(path);
        requireVersion(node.version(), request.getVersion());
        if (node.children().count() > 0) throw new Refusal(Code.NOT_EMPTY);
        draft.delete(path);
    }

    private Body setData(SetDataRequest request) throws Refusal {
        String path = Paths.checked(request.getPath());
        Znode node = permitted(path, Acl.WRITE);
        Quotas.check(draft, path, 0, lengthOf(request.getData()) - node.dataLength(), write.getEnforceQuota());
        requireVersion(node.version(), request.getVersion());
        return Body.of(
                new SetDataResponse(draft.setData(path, request.getData()).stat()));
    }

    private Body setAcl(SetACLRequest request) throws Refusal {
        String path = Paths.checked(request.getPath());
        Acl acl = Acl.requested(request.getAcl(), caller);
        requireVersion(permitted(path, Acl.ADMIN).aversion(), request.getVersion());
        Znode node = draft.edit(path, was -> was.withAcl(acls.share(acl), was.aversion() + 1));
        return Body.of(new SetACLResponse(node.stat()));
    }

    private void check(CheckVersionRequest request) throws Refusal {
        requireVersion(permitted(Paths.checked(request.getPath()), Acl.READ).version(), request.getVersion());
    }

    private Znode permitted(String path, int permission) throws Refusal {
        Znode node = draft.root().require(path);
        node.acl().require(caller, permission);
        return node;
    }

    private static void requireVersion(int actual, int expected) throws Refusal {
        if (expected != -1 && expected != actual) throw new Refusal(Code.BAD_VERSION);
    }

    private static long lengthOf(byte @Nullable [] data) {
        return data == null ? 0 : data.length;
    }
}
