package dev.muster.naming.stored;

import dev.muster.naming.Change;
import dev.muster.naming.Change.Cause;
import dev.muster.naming.Change.Kind;
import dev.muster.naming.Instance;
import dev.muster.naming.InstanceFormat;
import dev.muster.naming.InstanceKey;
import dev.muster.naming.InstanceOverride;
import dev.muster.naming.Registry;
import dev.muster.naming.ServiceName;
import dev.muster.naming.StoredService;
import dev.muster.naming.format.Stored;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells a service's timeline what one command did to it. */
record StoredChanges(Registry registry, ServiceName name, StoredService before, StoredService after, long timeMs) {
    void note(Stored.Command command) {
        switch (command.getActionCase()) {
            case REGISTER -> instance(command.getRegister().getEndpoint(), Cause.REGISTERED);
            case DEREGISTER -> instance(command.getDeregister(), Cause.DEREGISTERED);
            case SET_HEALTH -> {
                Stored.Health health = command.getSetHealth();
                Cause probed = health.getHealthy() ? Cause.HEALTH_CHECK_PASSED : Cause.HEALTH_CHECK_FAILED;
                instance(health.getEndpoint(), health.getManual() ? Cause.OPERATOR : probed);
            }
            case SET_SETTINGS ->
                service(
                        Kind.SETTINGS_CHANGED,
                        "protectThreshold=" + command.getSetSettings().getProtectThreshold());
            case SET_CLUSTER -> {
                Stored.Cluster cluster = command.getSetCluster();
                service(Kind.SETTINGS_CHANGED, "cluster " + cluster.getName() + ", checker " + cluster.getCheck());
            }
            case CLEAR_SETTINGS -> service(Kind.SERVICE_DELETED, "");
            case EDIT_OVERRIDES -> overrides(command.getEditOverrides());
            case ACTION_NOT_SET -> {}
        }
    }

    private void instance(Stored.Endpoint at, Cause cause) {
        var endpoint = InstanceFormat.decode(at);
        registry.note(
                name,
                listOf(before.instances().get(endpoint)),
                listOf(after.instances().get(endpoint)),
                cause,
                timeMs);
    }

    private void service(Kind kind, String detail) {
        registry.note(name, new Change(timeMs, kind, Cause.OPERATOR, null, detail));
    }

    private void overrides(Stored.EditOverrides edit) {
        Cause cause = edit.getExpiry() ? Cause.OVERRIDE_EXPIRED : Cause.OPERATOR;
        for (Stored.Target target : edit.getTargetsList()) {
            InstanceKey key = InstanceFormat.decode(target);
            InstanceOverride now = after.override(key);
            if (now.equals(before.override(key))) continue;
            Kind kind = now.isEmpty() ? Kind.OVERRIDE_CLEARED : Kind.OVERRIDDEN;
            registry.note(name, new Change(timeMs, kind, cause, key, now.summary()));
        }
    }

    private static List<Instance> listOf(@Nullable Instance instance) {
        return instance == null ? List.of() : List.of(instance);
    }
}
