package dev.muster.nacos.wire;

import dev.muster.access.Resource;
import dev.muster.config.ConfigKey;
import dev.muster.naming.ServiceName;

/** Configs and services, as permissions name them. */
public final class Resources {
    private Resources() {}

    public static Resource of(ConfigKey key) {
        return new Resource(Resource.Kind.CONFIG, key.namespace(), key.group(), key.dataId());
    }

    public static Resource of(ServiceName service) {
        return new Resource(Resource.Kind.SERVICE, service.namespace(), service.group(), service.name());
    }
}
