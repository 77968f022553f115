package dev.muster.nacos.grpc.fuzzy;

import dev.muster.access.Resource;
import dev.muster.config.Change;
import dev.muster.config.ConfigKey;
import dev.muster.nacos.wire.ConfigBackend;
import dev.muster.nacos.wire.Resources;
import dev.muster.naming.Naming;
import dev.muster.naming.Registry;
import dev.muster.naming.ServiceName;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The names of all configs, or of all services. Any thread. */
public interface Directory {
    enum Presence {
        PRESENT,
        ABSENT,
        /** Not here, but this node may have yet to hear of it. */
        UNSURE
    }

    /** Lazy. */
    Stream<Resource> keys(String namespace);

    Presence presence(Resource key);

    /** The observer hears of each key that has come or gone, on the writer's thread, and must not block. */
    void observe(Consumer<Resource> observer);

    /** The configs that have a formal version. */
    record Configs(ConfigBackend configs) implements Directory {
        @Override
        public Stream<Resource> keys(String namespace) {
            return configs.store().index().in(namespace).keySet().stream().map(Resources::of);
        }

        @Override
        public Presence presence(Resource key) {
            boolean behind = configs.store().isBehind();
            if (configs.store().index().configs().containsKey(new ConfigKey(key.namespace(), key.group(), key.name())))
                return Presence.PRESENT;
            return behind ? Presence.UNSURE : Presence.ABSENT;
        }

        @Override
        public void observe(Consumer<Resource> observer) {
            configs.listeners().observe((key, kind) -> {
                if (kind != Change.Kind.UPDATE) observer.accept(Resources.of(key));
            });
        }
    }

    /** The services that are listed, which an empty one still is for a while. */
    record Services(Naming naming) implements Directory {
        @Override
        public Stream<Resource> keys(String namespace) {
            return naming.registry().services(namespace).stream().map(Resources::of);
        }

        @Override
        public Presence presence(Resource key) {
            var service = new ServiceName(key.namespace(), key.group(), key.name());
            if (naming.registry().exists(service)) return Presence.PRESENT;
            return naming.unsettledMs(service) > 0 ? Presence.UNSURE : Presence.ABSENT;
        }

        @Override
        public void observe(Consumer<Resource> observer) {
            naming.registry().addListener(new Registry.DirectoryListener() {
                @Override
                public void appeared(ServiceName service) {
                    observer.accept(Resources.of(service));
                }

                @Override
                public void disappeared(ServiceName service) {
                    appeared(service);
                }
            });
        }
    }
}
