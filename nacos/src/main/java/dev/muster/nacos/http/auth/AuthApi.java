package dev.muster.nacos.http.auth;

import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.Backend;

/** All routes about accounts and the audit trail, on one event loop. */
public final class AuthApi {
    private AuthApi() {}

    public static void addTo(Routes routes, Backend backend) {
        new LoginRoutes(backend.access()).addTo(routes);
        new UserRoutes(backend.access()).addTo(routes);
        new RoleRoutes(backend.access()).addTo(routes);
        new AuditRoutes(backend.access()).addTo(routes);
    }
}
