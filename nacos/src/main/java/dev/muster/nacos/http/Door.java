package dev.muster.nacos.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.ByteString;
import dev.muster.access.Action;
import dev.muster.access.Caller;
import dev.muster.access.accounts.Accounts;
import dev.muster.access.audit.AuditEntry;
import dev.muster.access.login.Login;
import dev.muster.grpc.Intake;
import dev.muster.nacos.wire.AccessBackend;
import dev.muster.nacos.wire.Audits;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Gate;
import dev.muster.nacos.wire.Guard;
import dev.muster.nacos.wire.Refusal;
import io.netty.util.NetUtil;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.net.InetAddress;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Takes the HTTP requests of one port and event loop through the {@link Gate}. */
public final class Door {
    private static final String TOKEN = "accessToken";
    private static final String BEARER = "Bearer ";
    private static final String BASIC = "Basic ";
    private static final Guard<Request> ANY_USER = Guard.anyUser(Action.READ);

    /** The queue of passwords bounds what requests up to this size can hold. */
    private static final int PLAIN_LOGIN_BYTES = 4096;

    private record Password(String username, String text) {}

    private final AccessBackend access;
    private final Intake intake;
    private final boolean console;
    private final Gate gate;
    private final Browsers browsers;

    /** On the console's port every route but login needs a login, and a token counts only in a header. */
    Door(AccessBackend access, Intake intake, boolean console) {
        this.intake = intake;
        this.access = access;
        this.console = console;
        this.gate = console ? Gate.ofConsole(access) : Gate.ofNacosPorts(access);
        this.browsers = new Browsers(access.exposure(), console);
    }

    static void admitClient(AccessBackend access, HttpServerRequest request) {
        new Browsers(access.exposure(), false).check(request);
        Gate gate = Gate.ofNacosPorts(access);
        Guard<HttpServerRequest> guard = Guard.anyClient(Action.READ);
        Caller caller = gate.identify(guard, false, request, http -> {
            String inHeader = tokenInHeader(http);
            return inHeader.isEmpty() ? Parameters.read(http, ByteString.EMPTY).text(TOKEN) : inHeader;
        });
        gate.authorize(guard, caller, request);
    }

    public Gate gate() {
        return gate;
    }

    void refuseWebPages(HttpServerRequest request) {
        browsers.check(request);
    }

    /** Serves the request if its route's guard allows, and records it if it is a change. Throws to refuse it. */
    void pass(Routes.Entry entry, Request unnamed, Response response) {
        Guard<Request> guard = guardOf(entry);
        Password password = !console && gate.needsLogin(guard) ? password(entry, unnamed) : null;
        if (password == null) {
            serve(entry, unnamed.from(gate.identify(guard, entry.audited(), unnamed, this::token)), response);
            return;
        }
        response.after(
                login(password.username, password.text, unnamed)
                        .handle((login, failure) -> failure == null ? login : gate.stranger(failure)),
                caller -> serve(entry, unnamed.from(caller), response));
    }

    /** The guard as it holds on this port. */
    public Guard<Request> guardOf(Routes.Entry entry) {
        boolean closed = console
                && entry.guard().audience() == Guard.Audience.ANYONE
                && !entry.name().endsWith("/login");
        return closed ? ANY_USER : entry.guard();
    }

    /** Checks a password, and records a failure. The future fails with a {@link Refusal}. Throws if the request has no room to wait. */
    public CompletableFuture<Login> login(String username, String password, Request request) {
        InetAddress from = clientAddress(request.http());
        long bytes = size(request);
        Runnable release = bytes <= PLAIN_LOGIN_BYTES ? () -> {} : intake.hold(bytes);
        return access.logins()
                .login(username, password, from)
                .whenComplete((login, failure) -> release.run())
                .exceptionally(failure -> {
                    Refusal refusal = gate.refusal(failure);
                    // A name that is nobody's may be a password in the wrong field.
                    Accounts accounts = access.store().accounts();
                    String known = accounts != null && accounts.user(username) != null ? username : "";
                    int status = refusal.fault() == Fault.UNAVAILABLE
                            ? Fault.DENIED.status()
                            : refusal.fault().status();
                    access.audit()
                            .record(AuditEntry.of(known, from.getHostAddress(), "login", "", refusal.reason(), status));
                    throw refusal;
                });
    }

    private static long size(Request request) {
        long bytes = (long) request.body().size() + request.http().uri().length();
        for (Map.Entry<String, String> header : request.http().headers())
            bytes += header.getKey().length() + header.getValue().length();
        return bytes;
    }

    public InetAddress clientAddress(HttpServerRequest request) {
        InetAddress peer = requireNonNull(NetUtil.createInetAddressFromIpAddressString(
                request.remoteAddress().hostAddress()));
        return access.exposure().client(peer, request.headers().getAll("X-Forwarded-For"));
    }

    String clientIp(HttpServerRequest request) {
        return access.exposure().proxies().isEmpty()
                ? request.remoteAddress().hostAddress()
                : clientAddress(request).getHostAddress();
    }

    private void serve(Routes.Entry entry, Request request, Response response) {
        if (entry.audited()) {
            String address = request.clientIp();
            response.whenAnswered((status, result) -> access.audit()
                    .record(Audits.entry(
                                    entry.name(),
                                    entry.guard(),
                                    request,
                                    request.fields(),
                                    request.caller(),
                                    address,
                                    status)
                            .withResult(result)));
        }
        gate.authorize(guardOf(entry), request.caller(), request);
        entry.route().serve(request, response);
    }

    /** Null if there is none, or a token. The npm client sends it in parameters, and Prometheus as Basic authorization. */
    private @Nullable Password password(Routes.Entry entry, Request request) {
        if (!token(request).isEmpty()) return null;
        String authorization = request.http().getHeader(HttpHeaders.AUTHORIZATION);
        if (authorization != null && hasScheme(authorization, BASIC)) return basic(authorization);
        String text = request.fields().exact("password");
        return text == null || Audits.isAboutAccounts(entry.name())
                ? null
                : new Password(request.fields().text("username"), text);
    }

    private static Password basic(String authorization) {
        String pair;
        try {
            pair = new String(
                    Base64.getDecoder()
                            .decode(authorization.substring(BASIC.length()).strip()),
                    UTF_8);
        } catch (IllegalArgumentException e) {
            pair = "";
        }
        int colon = pair.indexOf(':');
        if (colon < 0) throw Fault.DENIED.because("Basic authorization must be user:password in Base64");
        return new Password(pair.substring(0, colon), pair.substring(colon + 1));
    }

    private String token(Request request) {
        String inHeader = tokenInHeader(request.http());
        return inHeader.isEmpty() && !console ? request.fields().text(TOKEN) : inHeader;
    }

    private static String tokenInHeader(HttpServerRequest request) {
        String authorization = request.getHeader(HttpHeaders.AUTHORIZATION);
        if (authorization != null && hasScheme(authorization, BEARER))
            return authorization.substring(BEARER.length()).strip();
        return requireNonNullElse(request.getHeader(TOKEN), "");
    }

    private static boolean hasScheme(String authorization, String scheme) {
        return authorization.regionMatches(true, 0, scheme, 0, scheme.length());
    }
}
