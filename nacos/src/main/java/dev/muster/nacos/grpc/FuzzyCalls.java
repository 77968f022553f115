package dev.muster.nacos.grpc;

import static java.util.Objects.requireNonNull;

import dev.muster.access.Action;
import dev.muster.nacos.grpc.fuzzy.Directory;
import dev.muster.nacos.grpc.fuzzy.FuzzyPattern;
import dev.muster.nacos.grpc.fuzzy.FuzzyWatch;
import dev.muster.nacos.grpc.fuzzy.FuzzyWatches;
import dev.muster.nacos.grpc.fuzzy.Matches;
import dev.muster.nacos.grpc.fuzzy.Notice;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.Guard;
import dev.muster.nacos.wire.Namespaces;
import io.vertx.core.Context;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The request that starts, renews or ends a fuzzy watch of configs or of services, on one event loop. */
final class FuzzyCalls {
    private static final int MAX_PATTERNS = 20;

    /** The SDK tells the application of these two codes. */
    private static final int TOO_MANY_PATTERNS = 50310;

    private static final int TOO_MANY_MATCHES = 50311;

    /** Joins a watch to its client's pushes. */
    private final class Feed {
        final FuzzyWatch watch;
        final Pushes.Topic topic;

        @Nullable
        Notice latest;

        Feed(Session session, FuzzyPattern pattern) {
            watch = watches.open(pattern, session.caller(), this::push);
            topic = session.pushes()
                    .topic(id -> dialect.push(id, pattern, requireNonNull(latest)), watch::acknowledged);
        }

        void push(Notice notice) {
            latest = notice;
            topic.changed();
        }

        void close() {
            topic.cancel();
            watches.close(watch);
        }
    }

    private final FuzzyDialect dialect;
    private final FuzzyWatches watches;
    private final Map<Session, Map<String, Feed>> feeds = new HashMap<>();

    FuzzyCalls(Context context, FuzzyDialect dialect, Directory directory) {
        this.dialect = dialect;
        this.watches = new FuzzyWatches(context, directory);
    }

    /** The watch asks the caller about each key. */
    RequestType type() {
        return RequestType.of(dialect.stem(), Guard.anyClient(Action.READ), this::serve);
    }

    private void serve(Session session, Fields request, Reply reply) {
        String pattern = request.required("groupKeyPattern");
        String type = request.required("watchType");
        switch (type) {
            case "WATCH" -> watch(session, new FuzzyPattern(pattern), request, reply);
            case "CANCEL_WATCH" -> {
                Feed ended = feedsOf(session).remove(pattern);
                if (ended != null) ended.close();
                reply.ok();
            }
            default -> throw Fields.invalid("watchType", "WATCH or CANCEL_WATCH", type);
        }
    }

    /** A watch with too many matches is refused and yet stays, with as many as fit: that is what clients expect. */
    private void watch(Session session, FuzzyPattern pattern, Fields request, Reply reply) {
        Namespaces.visible(session.caller(), pattern.namespace());
        var held = request.texts("receivedGroupKeys").stream().flatMap(dialect::parse);
        boolean initializing = request.bool("initializing", request.bool("isInitializing", false));
        Map<String, Feed> own = feedsOf(session);
        if (own.size() >= MAX_PATTERNS && !own.containsKey(pattern.toString())) {
            reply.refuse(TOO_MANY_PATTERNS, "a connection may watch at most " + MAX_PATTERNS + " patterns");
            return;
        }
        own.computeIfAbsent(pattern.toString(), same -> new Feed(session, pattern))
                .watch
                .catchUp(session.caller(), held, initializing)
                .onComplete(
                        whole -> {
                            if (whole) reply.ok();
                            else
                                reply.refuse(TOO_MANY_MATCHES, "a pattern shows at most " + Matches.LIMIT + " matches");
                        },
                        reply::refuse);
    }

    private Map<String, Feed> feedsOf(Session session) {
        return feeds.computeIfAbsent(session, same -> {
            Map<String, Feed> own = new HashMap<>();
            session.whenUnwatched(() -> {
                feeds.remove(session);
                own.values().forEach(Feed::close);
            });
            return own;
        });
    }
}
