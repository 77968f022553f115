package dev.muster.server.node;

import dev.muster.consensus.LogNode;
import dev.muster.consensus.StateMachine;
import dev.muster.nacos.wire.NamingBackend;
import dev.muster.nacos.wire.ServiceLists;
import dev.muster.naming.Instance;
import dev.muster.naming.Naming;
import dev.muster.naming.distro.Distro;
import dev.muster.naming.inquiry.ClusterClients;
import dev.muster.naming.inquiry.Timelines;
import dev.muster.naming.inquiry.Walker;
import dev.muster.naming.stored.HealthChecks;
import dev.muster.naming.stored.NamingMachine;
import dev.muster.naming.stored.OrphanedOverrides;
import dev.muster.naming.stored.StoredServices;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Builds naming. */
final class NamingParts {
    private final Basics basics;
    private final Naming naming;
    private final NamingMachine machine;

    NamingParts(Basics basics) throws IOException {
        this.basics = basics;
        Room.Share share = basics.room().share(Runtime.getRuntime().maxMemory() / 2);
        naming = basics.own(
                new Naming(basics.data().usedBefore(), basics.settings().maxInstancesPerClient(), share));
        share.count(naming.registry()::ephemeralBytes);
        machine = new NamingMachine(naming.registry());
    }

    List<StateMachine<?>> machines() {
        return List.of(machine);
    }

    Distro distro() {
        return naming.distro();
    }

    NamingBackend start(LogNode log) throws IOException {
        Room.Share share = basics.room().share(basics.settings().namingQuotaBytes());
        StoredServices stored = new StoredServices(log, machine, naming.registry(), share);
        share.count(stored::usedBytes);
        basics.deploy(new HealthChecks(stored, naming.distro()::owns));
        basics.deploy(new OrphanedOverrides(
                stored,
                naming.registry(),
                service -> naming.distro().owns(service, Instance.DEFAULT_CLUSTER),
                naming::runningMs,
                TimeUnit.SECONDS.toMillis(basics.settings().overrideExpirySeconds())));
        Walker walker = basics.own(new Walker());
        return new NamingBackend(
                naming,
                stored,
                new ServiceLists(naming),
                new ClusterClients(
                        naming, basics.questions(), walker, basics.settings().self()),
                new Timelines(naming.registry(), basics.questions()),
                walker,
                basics.own(new Walker()));
    }
}
