package dev.muster.cluster.tls;

import dev.muster.cluster.tls.Credentials.Purpose;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.ClientSSLOptions;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.core.net.NetServer;
import io.vertx.core.net.NetServerOptions;
import io.vertx.core.net.SSLOptions;
import io.vertx.core.net.ServerSSLOptions;
import io.vertx.core.net.TrustOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes servers and connections that speak only TLS. Any thread. When the files change, new connections use what they
 * hold then; files that cannot be used leave everything as it was.
 */
public final class Tls {
    private static final Logger logger = LoggerFactory.getLogger(Tls.class);

    private static final Duration CHECK_INTERVAL = Duration.ofSeconds(5);
    private static final Duration NOTICE = Duration.ofDays(7);

    /** As long as the greeting of two peers may take. */
    private static final long PEER_HANDSHAKE_SECONDS = 5;

    private record Loaded(
            List<PemFile> files,
            Credentials credentials,
            @Nullable TrustOptions trust) {}

    private record Server(ClientAuth clientAuth, Function<ServerSSLOptions, Future<?>> update) {}

    private final TlsSettings settings;
    private final List<Purpose> purposes;
    private final List<Server> servers = new CopyOnWriteArrayList<>();
    private volatile Loaded loaded;
    private String lastProblem = "";
    private Instant nextNotice = Instant.MIN;

    /** Reads the files. The message of a failure is for the operator. */
    public Tls(TlsSettings settings, Purpose... purposes) throws IOException {
        this.settings = settings;
        this.purposes = List.of(purposes);
        this.loaded = load(read());
    }

    /** Looks at the files every few seconds, on a worker, until {@code vertx} closes. */
    public Tls renewOn(Vertx vertx) {
        vertx.setPeriodic(CHECK_INTERVAL.toMillis(), timer -> {
            try {
                vertx.executeBlocking(this::renew);
            } catch (RejectedExecutionException closing) {
                // Vert.x ends its workers before its timers.
                vertx.cancelTimer(timer);
            }
        });
        return this;
    }

    /** When the certificate that is in use expires. */
    public Instant expiry() {
        return loaded.credentials.certificate().getNotAfter().toInstant();
    }

    /** In place of {@link Vertx#createHttpServer(HttpServerOptions)}. It speaks HTTP/1.1 and HTTP/2. */
    public HttpServer httpServer(Vertx vertx, HttpServerOptions options, ClientAuth clientAuth) {
        var secured =
                new HttpServerOptions(options).setSsl(true).setUseAlpn(true).setClientAuth(clientAuth);
        fill(secured.getSslOptions());
        HttpServer server = vertx.createHttpServer(secured);
        servers.add(new Server(clientAuth, server::updateSSLOptions));
        return server;
    }

    /** In place of {@link Vertx#createNetServer(NetServerOptions)}. */
    public NetServer netServer(Vertx vertx, NetServerOptions options, ClientAuth clientAuth) {
        var secured = new NetServerOptions(options).setSsl(true).setClientAuth(clientAuth);
        fill(secured.getSslOptions());
        NetServer server = vertx.createNetServer(secured);
        servers.add(new Server(clientAuth, server::updateSSLOptions));
        return server;
    }

    /** A server that takes only those who show a trusted certificate. */
    public NetServer peerServer(Vertx vertx) {
        var options = new NetServerOptions().setSslHandshakeTimeout(PEER_HANDSHAKE_SECONDS);
        return netServer(vertx, options, ClientAuth.REQUIRED);
    }

    /** For one connection to a peer, whose certificate must name the host that is dialled. */
    public ClientSSLOptions peerConnection() {
        return fill(new ClientSSLOptions())
                .setHostnameVerificationAlgorithm("HTTPS")
                .setSslHandshakeTimeout(PEER_HANDSHAKE_SECONDS);
    }

    /** Blocks. Returns whether new files were taken. */
    synchronized boolean renew() {
        boolean renewed = false;
        try {
            List<PemFile> files = read();
            if (!files.equals(loaded.files)) {
                loaded = load(files);
                renewed = true;
                servers.forEach(this::update);
                logger.info("New connections use the renewed {}, which expires at {}", settings.chain(), expiry());
            }
            lastProblem = "";
        } catch (IOException e) {
            String problem = String.valueOf(e.getMessage());
            if (!problem.equals(lastProblem)) logger.warn("TLS goes on with the files as they were: {}", problem);
            lastProblem = problem;
        }
        Instant now = Instant.now();
        if (now.plus(NOTICE).isAfter(expiry()) && now.isAfter(nextNotice)) {
            logger.warn("The certificate in {} is valid only until {}; renew it", settings.chain(), expiry());
            nextNotice = now.plus(Duration.ofDays(1));
        }
        return renewed;
    }

    private void update(Server server) {
        try {
            server.update
                    .apply(fill(new ServerSSLOptions().setClientAuth(server.clientAuth)))
                    .onFailure(cause -> logger.warn("A port did not take the renewed {}", settings.chain(), cause));
        } catch (IllegalStateException notListening) {
            logger.debug("A port that is not open keeps its certificate", notListening);
        }
    }

    private <T extends SSLOptions> T fill(T options) {
        Loaded now = loaded;
        options.setKeyCertOptions(KeyCertOptions.wrap(now.credentials.keyManagers()));
        options.setSslHandshakeTimeoutUnit(TimeUnit.SECONDS);
        if (now.trust != null) options.setTrustOptions(now.trust);
        if (!settings.protocols().isEmpty())
            options.setEnabledSecureTransportProtocols(new LinkedHashSet<>(settings.protocols()));
        settings.ciphers().forEach(options::addEnabledCipherSuite);
        return options;
    }

    private List<PemFile> read() throws IOException {
        List<PemFile> files = new ArrayList<>(List.of(PemFile.read(settings.chain()), PemFile.read(settings.key())));
        Path authorities = settings.authorities();
        if (authorities != null) files.add(PemFile.read(authorities));
        return files;
    }

    private Loaded load(List<PemFile> files) throws IOException {
        var credentials = new Credentials(files.get(0), files.get(1), settings.password());
        for (Purpose purpose : purposes) credentials.require(purpose);
        return new Loaded(
                files, credentials, files.size() > 2 ? TrustOptions.wrap(Authorities.of(files.get(2))) : null);
    }
}
