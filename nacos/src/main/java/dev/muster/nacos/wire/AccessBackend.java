package dev.muster.nacos.wire;

import dev.muster.access.accounts.AccountStore;
import dev.muster.access.audit.AuditSearch;
import dev.muster.access.audit.AuditTrail;
import dev.muster.access.login.Logins;
import dev.muster.access.login.Tokens;
import dev.muster.access.rights.Directory;
import java.util.Map;

/**
 * What finds out who is calling, and records what they did.
 *
 * @param requestTypes the guard of each gRPC request type, entered by the endpoints that serve them
 */
public record AccessBackend(
        Exposure exposure,
        Directory directory,
        Tokens tokens,
        Logins logins,
        AuditTrail audit,
        AuditSearch auditSearch,
        Map<String, Guard<?>> requestTypes) {
    public AccountStore store() {
        return directory.store();
    }
}
