package dev.muster.zookeeper.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import dev.muster.consensus.Stamp;
import dev.muster.consensus.StateMachine;
import dev.muster.zookeeper.acl.Caller;
import dev.muster.zookeeper.format.Stored.Command;
import dev.muster.zookeeper.format.Stored.Connect;
import dev.muster.zookeeper.format.Stored.Write;
import dev.muster.zookeeper.wire.Body;
import dev.muster.zookeeper.wire.Code;
import dev.muster.zookeeper.wire.JuteInput;
import dev.muster.zookeeper.wire.Load;
import dev.muster.zookeeper.wire.Op;
import dev.muster.zookeeper.wire.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePSet;

/** The znodes and sessions as a state machine. Each command makes a new {@link Tree}, and followers hear of every step. */
public final class TreeMachine implements StateMachine<Step> {
    private static final int ID = 15;
    /** Far more than a cluster can use, so that the clock is ahead of any counter that was once set by it. */
    private static final long ZXIDS_PER_MS = 1 << 16;

    private final SharedAcls acls = new SharedAcls();
    private final List<Follower> followers = new CopyOnWriteArrayList<>();
    private volatile Tree tree = Tree.FRESH;
    private final AtomicLong published = new AtomicLong();

    /** Hears of every step in order, twice, on the log's thread. It must not block. */
    public interface Follower {
        /**
         * Nobody may be shown the step until {@link TreeMachine#published} has reached its number, when every follower has it.
         * Otherwise one client could be told of a write that another client of this node cannot read yet.
         */
        void prepare(Step step, long number);

        /** The step may be shown now. */
        void release(Step step);
    }

    /** Any thread. */
    public Tree tree() {
        return tree;
    }

    /** Any thread; the number of the latest step that may be shown. */
    public long published() {
        return published.get();
    }

    /** The follower's first step is a jump to the present state. */
    public synchronized void follow(Follower follower) {
        follower.prepare(Step.jumpTo(tree), published.get());
        followers.add(follower);
    }

    public void unfollow(Follower follower) {
        followers.remove(follower);
    }

    private synchronized Step publish(Step step) {
        long number = published.get() + 1;
        for (Follower follower : followers) follower.prepare(step, number);
        published.set(number);
        tree = step.tree();
        for (Follower follower : followers) follower.release(step);
        return step;
    }

    @Override
    public int id() {
        return ID;
    }

    @Override
    public int format(ByteString command) {
        return 2;
    }

    @Override
    public Step apply(ByteString bytes, Stamp stamp) throws IOException {
        Command command = Command.parseFrom(bytes);
        long timeMs = stamp.timeMs();
        Draft draft = new Draft(tree, timeMs);
        Session session = tree.sessions().get(command.getSession());
        return publish(
                switch (command.getActionCase()) {
                    case WRITE -> write(draft, command, session, timeMs);
                    case OPEN -> open(draft, command, session);
                    case RESUME -> resume(draft, command, session);
                    case EXPIRE -> expire(draft, command, session);
                    case SWEEP -> sweep(draft, command.getSweep(), timeMs);
                    case MEMBERS -> setMembers(draft, command.getMembers());
                    case ACTION_NOT_SET -> throw new IOException("a command for the znodes needs a newer Muster");
                });
    }

    private Draft next(Draft draft) {
        return draft.at(tree.zxid() + 1);
    }

    private Step open(Draft draft, Command command, @Nullable Session taken) {
        Connect open = command.getOpen();
        if (tree.sessions().size() >= open.getMaxSessions()) {
            draft.warn("New ZooKeeper sessions are refused, as there are " + open.getMaxSessions() + " already");
        } else if (taken == null) {
            next(draft)
                    .putSession(
                            command.getSession(),
                            new Session(
                                    open.getPassword(), open.getTimeoutMs(), command.getHolder(), 0, TreePSet.empty()));
            return draft.step(command.getHolder(), Code.OK, Body.NONE);
        }
        return draft.step(command.getHolder(), Code.CONNECTION_LOSS, Body.NONE);
    }

    private static Step resume(Draft draft, Command command, @Nullable Session session) {
        Connect resume = command.getResume();
        if (session == null
                || !MessageDigest.isEqual(
                        session.password().toByteArray(), resume.getPassword().toByteArray())) {
            return draft.step(command.getHolder(), Code.SESSION_EXPIRED, Body.NONE);
        }
        draft.putSession(
                command.getSession(),
                new Session(session.password(), resume.getTimeoutMs(), command.getHolder(), 0, session.ephemerals()));
        draft.oust(session.holder());
        return draft.step(command.getHolder(), Code.OK, Body.NONE);
    }

    private Step expire(Draft draft, Command command, @Nullable Session session) throws Refusal {
        if (session != null && session.holder() == command.getHolder()) {
            next(draft).endSession(command.getSession());
            draft.oust(session.holder());
        }
        return draft.step(0, Code.OK, Body.NONE);
    }

    private Step sweep(Draft draft, String path, long timeMs) throws Refusal {
        Znode node = tree.root().find(path);
        if (node != null && node.isDue(timeMs)) next(draft).delete(path);
        return draft.step(0, Code.OK, Body.NONE);
    }

    private Step setMembers(Draft draft, String members) {
        if (!members.equals(tree.members())) {
            next(draft).setData(Paths.CONFIG, (members + "version=" + Long.toHexString(draft.zxid())).getBytes(UTF_8));
        }
        return draft.step(0, Code.OK, Body.NONE);
    }

    private Step write(Draft start, Command command, @Nullable Session session, long timeMs) {
        long author = command.getHolder();
        Write write = command.getWrite();
        if (session == null) return start.step(author, Code.SESSION_EXPIRED, Body.NONE);
        if (session.holder() != author) return start.step(author, Code.SESSION_MOVED, Body.NONE);
        if (session.writes() != write.getNumber()) return start.step(author, Code.CONNECTION_LOSS, Body.NONE);
        // A write that fails takes its zxid and its turn all the same.
        next(start).putSession(command.getSession(), session.wrote());
        Tree before = start.tree();
        Draft draft = new Draft(before, timeMs);
        JuteInput in = new JuteInput(write.getRequest().asReadOnlyByteBuffer());
        try {
            Body reply = Body.NONE;
            if (write.getOp() == Op.CLOSE_SESSION) {
                draft.endSession(command.getSession());
            } else if (write.getOp() == Op.LOAD) {
                Load load = Load.read(in);
                draft = Loader.begin(before, timeMs, command.getSession(), load, Caller.from(write.getCaller()));
                Loader.load(draft, load, acls);
                Writer.requireRoom(draft, 0, write);
            } else {
                reply = new Writer(draft, acls, command.getSession(), write).run(in);
                draft.setImported(false);
            }
            return draft.step(author, Code.OK, reply);
        } catch (Writer.Aborted aborted) {
            return draft.undone(before, author, Code.OK, aborted.reply);
        } catch (IOException refused) {
            return draft.undone(before, author, Refusal.codeOf(refused), Body.NONE);
        }
    }

    @Override
    public Image capture() {
        Tree captured = tree;
        return out -> TreeImage.write(captured, out);
    }

    @Override
    public void restore(InputStream image) throws IOException {
        publish(Step.jumpTo(TreeImage.read(image, acls)));
    }

    /** Every session ends, since its client may believe in ephemeral nodes that the backup does not have. */
    @Override
    public void restoredFromBackup(long timeMs) {
        Draft draft = new Draft(tree, timeMs).at(Math.max(tree.zxid() + (1L << 32), timeMs * ZXIDS_PER_MS));
        try {
            for (long session : tree.sessions().keySet()) draft.endSession(session);
        } catch (Refusal e) {
            throw new IllegalStateException("an ephemeral node is not in the tree", e);
        }
        publish(Step.jumpTo(draft.tree()));
    }
}
