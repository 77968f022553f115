package dev.muster.etcd.service;

import com.google.protobuf.ByteString;
import dev.muster.etcd.api.WatchCreateRequest;
import dev.muster.etcd.api.WatchRequest;
import dev.muster.etcd.api.WatchResponse;
import dev.muster.etcd.rpc.Method;
import dev.muster.etcd.rpc.Rpc;
import dev.muster.etcd.store.Accounts;
import dev.muster.etcd.store.EtcdError;
import dev.muster.etcd.store.Requests;
import dev.muster.etcd.store.State;
import dev.muster.etcd.watch.Change;
import dev.muster.etcd.watch.Feed;
import dev.muster.etcd.watch.Watcher;
import dev.muster.etcd.watch.Watchers;
import dev.muster.grpc.StatusException;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One call of the Watch service, with all its watchers. What goes wrong with a watcher is a message, and ends no call. */
final class WatchStream extends Feed implements Method.Inbox<WatchRequest> {
    private static final long NO_WATCHER = -1;
    private static final long NOT_WANTED = -1;
    /** More than this comes only of one large revision, which a worker encodes. */
    private static final int QUICK_EVENTS = 4096;

    private static final int QUICK_BYTES = 4 << 20;
    private static final ByteString LOWEST_KEY = ByteString.copyFrom(new byte[1]);
    private static final ByteString FRAGMENT =
            WatchResponse.newBuilder().setFragment(true).build().toByteString();

    private final Rpc rpc;
    private final Watchers hub;
    private final Vertx vertx;
    private final Duration progressInterval;
    private final Map<Long, Watcher> byId = new HashMap<>();
    /** Those that asked to be told of progress, and have been sent nothing in this interval. */
    private final Set<Watcher> quiet = new HashSet<>();

    private long nextId;
    private long progressWanted = NOT_WANTED;
    private boolean intervalOver;
    private long timer = -1;

    private WatchStream(Rpc rpc, Watchers hub, Vertx vertx, Duration progressInterval) {
        this.rpc = rpc;
        this.hub = hub;
        this.vertx = vertx;
        this.progressInterval = progressInterval;
        rpc.onDrained(() -> hub.resume(this));
        rpc.onOver(() -> {
            hub.close(this);
            vertx.cancelTimer(timer);
        });
    }

    static Method<?> method(Watchers hub, Vertx vertx, Duration progressInterval) {
        return Method.twoWay(
                "/etcdserverpb.Watch/Watch",
                WatchRequest.getDefaultInstance(),
                WatchResponse.getDefaultInstance(),
                rpc -> new WatchStream(rpc, hub, vertx, progressInterval),
                "watch");
    }

    @Override
    public void take(WatchRequest request) {
        if (request.hasCreateRequest()) create(request.getCreateRequest());
        else if (request.hasCancelRequest())
            cancel(byId.get(request.getCancelRequest().getWatchId()), response());
        else if (request.hasProgressRequest())
            progressWanted = rpc.state().space().revision();
        if (!rpc.isOver()) hub.resume(this);
    }

    @Override
    public void last() {}

    private void create(WatchCreateRequest asked) {
        State state = rpc.state();
        long revision = state.space().revision();
        WatchCreateRequest request =
                asked.getKey().isEmpty() ? asked.toBuilder().setKey(LOWEST_KEY).build() : asked;
        long id = request.getWatchId();
        if (id == 0) {
            while (byId.containsKey(nextId)) nextId++;
            id = nextId;
        }
        Watcher watcher = new Watcher(
                this, id, request, request.getStartRevision() == 0 ? revision + 1 : request.getStartRevision());
        WatchResponse.Builder created =
                WatchResponse.newBuilder().setHeader(rpc.header(revision)).setCreated(true);
        String refusal = refusal(watcher, state.accounts());
        if (refusal != null) {
            rpc.send(created.setWatchId(NO_WATCHER)
                    .setCanceled(true)
                    .setCancelReason(refusal)
                    .build());
            return;
        }
        if (request.getWatchId() == 0) nextId++;
        rpc.send(created.setWatchId(id).build());
        if (request.getStartRevision() > 0
                && request.getStartRevision() < state.space().compacted()) {
            compacted(watcher, state.space().compacted());
            return;
        }
        if (rpc.isOver()) return;
        byId.put(id, watcher);
        hub.add(watcher);
        if (request.getProgressNotify()) notifyOfProgress(watcher);
    }

    private @Nullable String refusal(Watcher watcher, Accounts accounts) {
        if (watcher.request().getStartRevision() < 0)
            return EtcdError.COMPACTED.exception().reason();
        String denial = denial(watcher, accounts);
        if (denial != null) return denial;
        if (watcher.span().isEmpty()) return "mvcc: watcher range is empty";
        if (byId.containsKey(watcher.id())) return "mvcc: duplicate watch ID provided on the WatchStream";
        return hub.hasRoomFor(watcher) ? null : "this node has no room for more watchers";
    }

    /** In the words of Go's gRPC library, by which clients know when to log in again. */
    private @Nullable String denial(Watcher watcher, Accounts accounts) {
        try {
            accounts.requireRead(rpc.caller(), watcher.span());
            return null;
        } catch (StatusException e) {
            String code = switch (e.status()) {
                case UNAUTHENTICATED -> "Unauthenticated";
                case INVALID_ARGUMENT -> "InvalidArgument";
                default -> "PermissionDenied";
            };
            return "rpc error: code = " + code + " desc = " + e.reason();
        }
    }

    private void notifyOfProgress(Watcher watcher) {
        quiet.add(watcher);
        if (timer >= 0) return;
        timer = vertx.setPeriodic(progressInterval.toMillis(), due -> {
            intervalOver = true;
            hub.resume(this);
        });
    }

    private void cancel(@Nullable Watcher watcher, WatchResponse.Builder response) {
        if (watcher == null) return;
        hub.remove(watcher);
        byId.remove(watcher.id());
        quiet.remove(watcher);
        rpc.send(response.setWatchId(watcher.id()).setCanceled(true).build());
    }

    private WatchResponse.Builder response() {
        return WatchResponse.newBuilder().setHeader(rpc.header());
    }

    @Override
    protected boolean isBacklogged() {
        return rpc.isBacklogged();
    }

    /** The header has the revision of the last event, since some clients resume after it. */
    @Override
    protected void deliver(Watcher watcher, List<Change> changes) {
        if (watcher.request().getProgressNotify()) quiet.remove(watcher);
        if (isQuick(changes, watcher.request().getPrevKv())) {
            encode(watcher, changes, rpc::send);
            return;
        }
        List<Change> kept = List.copyOf(changes);
        rpc.sendLarge(() -> {
            List<ByteString> responses = new ArrayList<>();
            encode(watcher, kept, responses::add);
            return responses;
        });
    }

    private static boolean isQuick(List<Change> changes, boolean previous) {
        if (changes.size() > QUICK_EVENTS) return false;
        long bytes = 0;
        for (int i = 0; i < changes.size(); i++) bytes += changes.get(i).bytes(previous);
        return bytes <= QUICK_BYTES;
    }

    /** Any thread. */
    private void encode(Watcher watcher, List<Change> changes, Consumer<ByteString> responses) {
        ByteString start = changes.get(changes.size() - 1).head(rpc::header);
        if (watcher.id() != 0)
            start = start.concat(
                    WatchResponse.newBuilder().setWatchId(watcher.id()).build().toByteString());
        ByteString response = start;
        for (Change change : changes) {
            ByteString event = change.encoded(watcher.request().getPrevKv());
            if (watcher.request().getFragment()
                    && response.size() > start.size()
                    && response.size() + event.size() > Requests.MAX_BYTES) {
                responses.accept(response.concat(FRAGMENT));
                response = start;
            }
            response = response.concat(event);
        }
        responses.accept(response);
    }

    /** As in etcd the header has no revision, so that no client takes it for progress. */
    @Override
    protected void compacted(Watcher watcher, long lowestRevision) {
        cancel(watcher, WatchResponse.newBuilder().setHeader(rpc.header(0)).setCompactRevision(lowestRevision));
    }

    @Override
    protected void accountsChanged(Accounts accounts) {
        for (Watcher watcher : List.copyOf(byId.values())) {
            String denial = denial(watcher, accounts);
            if (denial != null)
                cancel(
                        watcher,
                        WatchResponse.newBuilder().setHeader(rpc.header(0)).setCancelReason(denial));
        }
        rpc.flush();
    }

    @Override
    protected boolean endTurn(long dispatched) {
        if (intervalOver && !rpc.isBacklogged()) {
            intervalOver = false;
            for (Watcher watcher : byId.values()) {
                if (watcher.request().getProgressNotify() && !quiet.add(watcher) && watcher.isLevelWith(dispatched))
                    progress(watcher.id(), dispatched);
            }
        }
        if (progressWanted != NOT_WANTED
                && dispatched >= progressWanted
                && byId.values().stream().allMatch(watcher -> watcher.isLevelWith(dispatched))) {
            progressWanted = NOT_WANTED;
            progress(NO_WATCHER, dispatched);
        }
        rpc.flush();
        return progressWanted != NOT_WANTED && !rpc.isBacklogged();
    }

    private void progress(long id, long revision) {
        rpc.send(WatchResponse.newBuilder()
                .setHeader(rpc.header(revision))
                .setWatchId(id)
                .build());
    }
}
