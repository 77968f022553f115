package dev.muster.naming;

import dev.muster.naming.Registry.Holder;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** What the registry holds of one service. Guarded by the registry's lock, but for the volatile fields. */
final class Service {
    final ServiceName name;
    final Map<Holder, List<Instance>> ephemeral = new LinkedHashMap<>(2);
    int ephemeralCount;
    StoredService stored = StoredService.NONE;
    volatile boolean hasHadInstances;
    volatile @Nullable ServiceImage image;

    Service(ServiceName name) {
        this.name = name;
    }

    int size() {
        return ephemeralCount + stored.instances().size();
    }

    /** Leaves out what a leaving holder has where another has taken its place, so that no image shows both. */
    void forEachEphemeral(BiConsumer<Holder, Instance> action) {
        Map<InstanceKey, Holder> settled = null;
        for (Map.Entry<Holder, List<Instance>> entry : ephemeral.entrySet()) {
            Holder holder = entry.getKey();
            boolean leaving = holder.isLeaving();
            if (leaving && settled == null) settled = settledHolders();
            for (Instance instance : entry.getValue()) {
                Holder successor = leaving && settled != null ? settled.get(instance.key()) : null;
                // A holder may have begun to leave since the settled ones were gathered.
                if (successor == null || successor.equals(holder)) action.accept(holder, instance);
            }
        }
    }

    private Map<InstanceKey, Holder> settledHolders() {
        Map<InstanceKey, Holder> holders = new HashMap<>();
        ephemeral.forEach((holder, instances) -> {
            if (holder.isConnection() && !holder.isLeaving())
                instances.forEach(instance -> holders.put(instance.key(), holder));
        });
        return holders;
    }
}
