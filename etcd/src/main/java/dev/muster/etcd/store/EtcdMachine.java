package dev.muster.etcd.store;

import com.google.protobuf.ByteString;
import dev.muster.consensus.Stamp;
import dev.muster.consensus.StateMachine;
import dev.muster.etcd.api.AlarmRequest;
import dev.muster.etcd.api.LoadRequest;
import dev.muster.etcd.api.Member;
import dev.muster.etcd.api.ResponseOp;
import dev.muster.etcd.format.Stored;
import dev.muster.etcd.store.State.Alarm;
import dev.muster.grpc.StatusException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.pcollections.TreePMap;

/** Applies etcd's commands from the log. */
public final class EtcdMachine implements StateMachine<EtcdMachine.Result> {
    /** No cluster takes that many revisions in a millisecond, and JSON's numbers still hold the product exactly. */
    private static final long REVISIONS_PER_MS = 1000;

    /** What a command's proposer is told. */
    public interface Result {
        /** Throws {@link StatusException} if the command was refused. */
        Transaction.Done orThrow();
    }

    /** Runs on the log's thread, and must not block. */
    public interface Listener {
        /** A new state is visible. */
        default void changed() {}

        /** History is about to go. This is the last key space that has it. */
        default void compacting(KeySpace whole) {}

        /** The lease was granted, or is gone. */
        default void leaseChanged(long id) {}

        /** Any lease may have changed. */
        default void replaced() {}
    }

    private final List<Listener> listeners = new CopyOnWriteArrayList<>();
    private volatile State state = State.empty();

    /** Any thread. */
    public void listen(Listener listener) {
        listeners.add(listener);
    }

    /** Any thread. */
    public State state() {
        return state;
    }

    /** Any thread. */
    public KeySpace space() {
        return state.space();
    }

    /** What keys and leases may take of a quota. The rest is left for history, so that watchers of a full store can resume. */
    public static long roomForKeys(long quotaBytes) {
        return quotaBytes - quotaBytes / 8;
    }

    /** The quota whose {@link #roomForKeys} these keys and leases fill. */
    public static long quotaThatJustHolds(KeySpace space) {
        return space.keptBytes() + space.keptBytes() / 7;
    }

    @Override
    public int id() {
        return 14;
    }

    @Override
    public int format(ByteString command) {
        return 2;
    }

    @Override
    public Result apply(ByteString bytes, Stamp stamp) throws IOException {
        try {
            Transaction.Done done = run(Stored.Command.parseFrom(bytes), stamp);
            return () -> done;
        } catch (StatusException refusal) {
            return () -> {
                throw refusal;
            };
        }
    }

    private Transaction.Done run(Stored.Command command, Stamp stamp) throws IOException {
        switch (command.getActionCase()) {
            case OPERATION -> {
                state.accounts().require(command.getCaller(), command.getOperation(), space());
                Transaction.Done done = Transaction.run(space(), command.getOperation());
                store(done.after(), done.puts(), command.getQuotaBytes());
                return done;
            }
            case COMPACT -> compact(command);
            case GRANT -> grant(command, stamp);
            case REVOKE -> revoke(command);
            case ACCOUNT ->
                publish(state.with(new AccountEditor(state.accounts(), command.getCaller(), stamp.index())
                        .apply(command.getAccount())));
            case ANNOUNCE -> announce(command.getAnnounce());
            case ALARM -> alarm(command);
            case LOAD -> load(command, stamp);
            case ACTION_NOT_SET -> throw new IOException("an etcd command was written by a newer Muster");
        }
        return new Transaction.Done(space(), ResponseOp::getDefaultInstance, false);
    }

    /** Holds the quota: by refusing what adds to a full store, and by giving up the older half of the history. */
    private void store(KeySpace after, boolean adds, long quotaBytes) {
        State next = state;
        long growth = after.keptBytes() - space().keptBytes();
        if (adds && next.alarm() == Alarm.RAISED) throw EtcdError.NO_SPACE.exception();
        if (growth > 0 && after.keptBytes() > roomForKeys(quotaBytes)) {
            publish(next.with(Alarm.FULL));
            throw EtcdError.NO_SPACE.exception();
        }
        if (next.alarm() == Alarm.FULL && growth != 0) next = next.with(Alarm.NONE);
        if (adds && next.importing().isUnderWay()) next = next.with(Import.none());
        if (after.bytes() <= quotaBytes) publish(next.with(after));
        else publishCompacted(after, next.with(after.compactTo(Math.max(quotaBytes - after.keptBytes(), 0) / 2)));
    }

    private void compact(Stored.Command command) {
        state.accounts().requireRoot(command.getCaller());
        publishCompacted(space(), state.with(space().compact(command.getCompact())));
    }

    private void grant(Stored.Command command, Stamp stamp) {
        Stored.Lease lease = command.getGrant();
        state.accounts().requireLogin(command.getCaller());
        long ttl = Lease.grantable(lease.getTtlSeconds());
        if (space().leases().containsKey(lease.getId())) throw EtcdError.LEASE_EXISTS.exception();
        store(space().withLease(lease.getId(), ttl, stamp.index()), true, command.getQuotaBytes());
        listeners.forEach(listener -> listener.leaseChanged(lease.getId()));
    }

    private void revoke(Stored.Command command) {
        Stored.Revoke revoke = command.getRevoke();
        Lease lease = space().leases().get(revoke.getId());
        state.accounts().requireLease(command.getCaller(), lease, true);
        if (lease == null || (revoke.getGrantIndex() != 0 && revoke.getGrantIndex() != lease.grantIndex()))
            throw EtcdError.LEASE_NOT_FOUND.exception();
        store(space().withoutLease(lease), false, command.getQuotaBytes());
        listeners.forEach(listener -> listener.leaseChanged(revoke.getId()));
    }

    private void announce(Stored.Announcement announcement) {
        Member member = announcement.getMember();
        TreePMap<Long, Member> members = state.members();
        for (long id : members.keySet()) {
            if (!announcement.getMembersList().contains(id)) members = members.minus(id);
        }
        publish(state.with(
                member.getClientURLsCount() == 0
                        ? members.minus(member.getID())
                        : members.plus(member.getID(), member)));
    }

    private void alarm(Stored.Command command) {
        state.accounts().requireRoot(command.getCaller());
        publish(state.with(
                command.getAlarm().getAction() == AlarmRequest.AlarmAction.ACTIVATE ? Alarm.RAISED : Alarm.NONE));
    }

    private void load(Stored.Command command, Stamp stamp) {
        LoadRequest part = command.getLoad();
        state.accounts().requireRoot(command.getCaller());
        if (state.importing().has(part)) return;
        Import grown = state.importing().plus(part, space(), stamp.index());
        if (grown.staged().keptBytes() > roomForKeys(command.getQuotaBytes())) {
            publish(state.with(Import.none()));
            throw EtcdError.NO_SPACE.exception();
        }
        if (!grown.done()) publish(state.with(grown));
        else replace(state.with(grown.replacing(space())).with(grown.emptied()));
    }

    private void publishCompacted(KeySpace whole, State next) {
        listeners.forEach(listener -> listener.compacting(whole));
        publish(next);
    }

    private void replace(State next) {
        publish(next);
        listeners.forEach(Listener::replaced);
    }

    private void publish(State next) {
        state = next;
        listeners.forEach(Listener::changed);
    }

    @Override
    public Image capture() {
        return state::write;
    }

    @Override
    public void restore(InputStream image) throws IOException {
        replace(State.read(image));
    }

    /** Watchers of the lost cluster are told that their revision is compacted, and so read everything again. */
    @Override
    public void restoredFromBackup(long timeMs) {
        KeySpace space = space();
        long ahead = Math.max(space.revision() + 1, timeMs * REVISIONS_PER_MS);
        replace(state.with(space.at(ahead, space.compacted()).compact(ahead)).with(TreePMap.<Long, Member>empty()));
    }
}
