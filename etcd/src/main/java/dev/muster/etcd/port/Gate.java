package dev.muster.etcd.port;

import dev.muster.etcd.format.Stored;
import dev.muster.etcd.service.Tokens;
import dev.muster.etcd.store.Accounts;
import dev.muster.grpc.Status;
import dev.muster.grpc.StatusException;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import javax.naming.InvalidNameException;
import javax.naming.ldap.LdapName;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/** Decides whether the port serves at all, and finds out who is calling. Any thread. */
final class Gate {
    private static final String NAME_IN_SESSION = "muster.etcd.user";
    private static final Stored.Caller BAD_TOKEN =
            Stored.Caller.newBuilder().setStamp(-1).build();
    private static final CharSequence TOKEN = HttpHeaders.createOptimized("token");

    private final PortOptions options;
    private final Tokens tokens;
    private final boolean trusted;
    private final Stored.Caller anonymous;

    /** {@code trusted}: whoever reaches the port can have all of the node's data anyway. */
    Gate(PortOptions options, Tokens tokens, boolean trusted) {
        this.options = options;
        this.tokens = tokens;
        this.trusted = trusted;
        anonymous = Stored.Caller.newBuilder().setTrusted(trusted).build();
    }

    /** Why nobody is served now, or null. */
    @Nullable
    StatusException closure(Accounts accounts) {
        if (options.rootPassword() != null)
            return accounts.isSetUp()
                    ? null
                    : Status.UNAVAILABLE.because("etcdserver: auth is being set up, which needs a leader");
        if (!options.needsAuth() || accounts.enabled()) return null;
        return Status.FAILED_PRECONDITION.because(
                "this port is reachable from other machines and has no auth: set"
                        + " muster.etcd.root-password or muster.etcd.tls.trusted-ca-file, or open it to everybody with muster.etcd.open=true");
    }

    /** Null for a token that is not good, as far as these accounts tell. */
    Stored.@Nullable Caller identify(HttpServerRequest request, Accounts accounts) {
        String token = request.getHeader(TOKEN);
        if (token == null) token = request.getHeader(HttpHeaders.AUTHORIZATION);
        if (token == null || token.isEmpty()) return withoutToken(request);
        Stored.Caller caller =
                tokens.read(token.startsWith("Bearer ") ? token.substring("Bearer ".length()) : token, accounts);
        return caller != null && trusted ? caller.toBuilder().setTrusted(true).build() : caller;
    }

    /** The services refuse a bad token only where they need a user, since clients send their old one to get a new. */
    Stored.Caller identifyAtLast(HttpServerRequest request, Accounts accounts) {
        Stored.Caller caller = identify(request, accounts);
        if (caller != null) return caller;
        return accounts.enabled() ? BAD_TOKEN : withoutToken(request);
    }

    private Stored.Caller withoutToken(HttpServerRequest request) {
        if (!options.needsCertificates()) return anonymous;
        SSLSession session = request.sslSession();
        if (session.getValue(NAME_IN_SESSION) instanceof Stored.Caller known) return known;
        String name = commonName(session);
        Stored.Caller caller = Stored.Caller.newBuilder()
                .setName(name)
                .setTrusted(name.equals(Accounts.ROOT))
                .build();
        session.putValue(NAME_IN_SESSION, caller);
        return caller;
    }

    /** Empty if there is none. */
    private static String commonName(SSLSession session) {
        try {
            return new LdapName(session.getPeerPrincipal().getName())
                    .getRdns().stream()
                            .filter(part -> part.getType().equalsIgnoreCase("CN"))
                            .map(part -> String.valueOf(part.getValue()))
                            .reduce("", (earlier, later) -> later);
        } catch (SSLPeerUnverifiedException | InvalidNameException e) {
            return "";
        }
    }
}
