package dev.muster.naming.stored;

import dev.muster.naming.ClusterSettings;
import dev.muster.naming.Endpoint;
import dev.muster.naming.Instance;
import dev.muster.naming.ServiceName;
import dev.muster.naming.StoredService;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Probes this node's share of the persistent instances in rounds, and writes the health of one to the log after three results in a row that
 * disagree with it. A round takes two seconds, or longer if there are more instances than the probe rate covers.
 */
public final class HealthChecks extends VerticleBase {
    public static final int RESULTS_TO_FLIP = 3;

    private static final int TICK_MS = 100;
    private static final int TICKS_PER_ROUND = 20;
    private static final int PROBES_PER_TICK = 100;
    private static final int MAX_PROBES_IN_FLIGHT = 2000;

    private record Target(ServiceName service, Endpoint endpoint) {}

    private final StoredServices services;
    private final BiPredicate<ServiceName, String> isOurs;
    private final Set<Target> inFlight = new HashSet<>();
    private final Map<Target, Integer> disagreements = new HashMap<>();
    private Iterator<Target> round = Collections.emptyIterator();
    private int ticksInRound;
    private @Nullable Prober prober;

    /** {@code isOurs} says whether this node is the one that checks a cluster of a service. */
    public HealthChecks(StoredServices services, BiPredicate<ServiceName, String> isOurs) {
        this.isOurs = isOurs;
        this.services = services;
    }

    @Override
    public Future<?> start() {
        vertx.setPeriodic(TICK_MS, timer -> tick());
        return Future.succeededFuture();
    }

    private void tick() {
        if (++ticksInRound >= TICKS_PER_ROUND && !round.hasNext()) {
            ticksInRound = 0;
            disagreements.keySet().removeIf(target -> find(target) == null);
            round = services.all().entrySet().stream()
                    .flatMap(service -> service.getValue().instances().keySet().stream()
                            .map(endpoint -> new Target(service.getKey(), endpoint)))
                    .iterator();
        }
        for (int i = 0; i < PROBES_PER_TICK && inFlight.size() < MAX_PROBES_IN_FLIGHT && round.hasNext(); i++) {
            probe(round.next());
        }
    }

    private void probe(Target target) {
        Instance instance = find(target);
        if (instance == null) return;
        ClusterSettings settings = stored(target).cluster(instance.cluster());
        if (settings.check() == ClusterSettings.Check.NONE || !isOurs.test(target.service(), instance.cluster())) {
            disagreements.remove(target);
            return;
        }
        if (!inFlight.add(target)) return;
        if (prober == null) prober = new Prober(vertx);
        prober.probe(target.endpoint(), settings)
                .compose(healthy -> count(target, healthy))
                .onComplete(done -> inFlight.remove(target));
    }

    /** If the write fails, the count stands and the next result tries again. */
    private Future<?> count(Target target, boolean healthy) {
        Instance instance = find(target);
        if (instance == null || instance.healthy() == healthy) {
            disagreements.remove(target);
            return Future.succeededFuture();
        }
        if (disagreements.merge(target, 1, Integer::sum) < RESULTS_TO_FLIP) return Future.succeededFuture();
        return Future.fromCompletionStage(services.setHealth(target.service(), target.endpoint(), healthy), context)
                .onSuccess(written -> disagreements.remove(target));
    }

    private StoredService stored(Target target) {
        return services.all().getOrDefault(target.service(), StoredService.NONE);
    }

    private @Nullable Instance find(Target target) {
        return stored(target).instances().get(target.endpoint());
    }
}
