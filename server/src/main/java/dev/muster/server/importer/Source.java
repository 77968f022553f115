package dev.muster.server.importer;

import dev.muster.config.ConfigKey;
import dev.muster.naming.ServiceName;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Reads a server's data, and gives it in the shapes of Nacos's v3 admin routes. Any thread; every method blocks. */
interface Source {
    List<JsonObject> namespaces() throws IOException;

    /** A key's namespace is spelled as this server wants it back. */
    List<ConfigKey> configs(String namespace) throws IOException;

    /** Empty if it does not exist, or no longer. */
    Optional<JsonObject> config(ConfigKey key) throws IOException;

    List<ServiceName> services(String namespace) throws IOException;

    Optional<JsonObject> service(ServiceName name) throws IOException;

    /** Of both kinds, and also the disabled ones. */
    List<JsonObject> instances(ServiceName service, String cluster) throws IOException;
}
