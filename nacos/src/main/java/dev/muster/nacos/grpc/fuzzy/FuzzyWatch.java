package dev.muster.nacos.grpc.fuzzy;

import dev.muster.access.Action;
import dev.muster.access.Caller;
import dev.muster.access.Resource;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One client's watch of one pattern, on the client's event loop. It has one push in flight at most. */
public final class FuzzyWatch {
    private static final long UNSURE_MS = 1000;

    private final Context context;
    private final Directory directory;
    private final FuzzyPattern pattern;
    private final Consumer<Notice> push;
    private final Matches matches = new Matches(this::presence);
    private volatile Caller caller;
    private volatile boolean closed;
    private @Nullable Future<Boolean> scan;
    private boolean scanAgain;
    private boolean inFlight;
    private boolean timerSet;

    FuzzyWatch(Context context, Directory directory, FuzzyPattern pattern, Caller caller, Consumer<Notice> push) {
        this.context = context;
        this.directory = directory;
        this.pattern = pattern;
        this.caller = caller;
        this.push = push;
    }

    /**
     * Brings the client from what it holds to what {@code latest} may see. Clients ask for this when they begin, after
     * reconnecting, and every few minutes.
     *
     * @return whether all matches fit the limit
     */
    public Future<Boolean> catchUp(Caller latest, Stream<Resource> held, boolean initializing) {
        caller = latest;
        matches.reported(held.filter(pattern::matches).toList(), initializing);
        return scan();
    }

    public void acknowledged() {
        inFlight = false;
        advance();
    }

    FuzzyPattern pattern() {
        return pattern;
    }

    void changed(Resource key) {
        matches.changed(key);
        advance();
    }

    void close() {
        closed = true;
    }

    /** On a worker, and one at a time for each event loop, because a namespace can be large. */
    Future<Boolean> scan() {
        if (scan != null) {
            scanAgain = true;
            return scan;
        }
        Future<Boolean> started = context.executeBlocking(this::find).transform(found -> {
            scan = null;
            if (found.failed()) return Future.failedFuture(found.cause());
            matches.scanned(found.result());
            advance();
            return Future.succeededFuture(found.result().size() <= Matches.LIMIT);
        });
        // The worker's result comes through the loop, and so not before this.
        scan = started;
        return started;
    }

    private List<Resource> find() {
        if (closed) return List.of();
        return directory
                .keys(pattern.namespace())
                .filter(key -> pattern.matches(key) && caller.may(Action.READ, key))
                .limit(Matches.LIMIT + 1)
                .toList();
    }

    private Directory.Presence presence(Resource key) {
        return caller.may(Action.READ, key) ? directory.presence(key) : Directory.Presence.ABSENT;
    }

    private void advance() {
        if (inFlight || closed) return;
        Notice next = matches.next();
        if (next != null) {
            inFlight = true;
            push.accept(next);
            return;
        }
        scanAgain |= matches.takeScanWish();
        if (scanAgain && scan == null) {
            scanAgain = false;
            scan();
        }
        if (matches.isUnsure() && !timerSet) {
            timerSet = true;
            context.owner().setTimer(UNSURE_MS, due -> {
                timerSet = false;
                matches.checkUnsureAgain();
                advance();
            });
        }
    }
}
