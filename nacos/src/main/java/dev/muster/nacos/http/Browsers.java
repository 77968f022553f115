package dev.muster.nacos.http;

import dev.muster.nacos.wire.Exposure;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Refusal;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;

/** Refuses what a web page can make its visitor's browser send. One event loop. */
final class Browsers {
    private static final CharSequence FETCH_SITE = HttpHeaders.createOptimized("sec-fetch-site");

    private final Exposure exposure;
    private final boolean servesPages;
    private String acceptedHost = "";

    /** Only the console serves pages, so only there is any origin the port's own. */
    Browsers(Exposure exposure, boolean servesPages) {
        this.exposure = exposure;
        this.servesPages = servesPages;
    }

    /** Throws a {@link Refusal}. */
    void check(HttpServerRequest request) {
        String origin = request.getHeader(HttpHeaders.ORIGIN);
        if (origin != null && !(servesPages && isOwn(origin, request)))
            throw Fault.DENIED.because("requests from web pages (" + Refusal.quote(origin) + ") are refused");
        if (!exposure.isOpenOnLoopback()) return;
        // An image or a link sends no Origin.
        String site = request.getHeader(FETCH_SITE);
        if (site != null && site.endsWith("-site"))
            throw Fault.DENIED.because("requests from web pages of other sites are refused");
        String host = host(request);
        if (host.isEmpty() || host.equals(acceptedHost)) return;
        if (!exposure.answersTo(host)) {
            throw Fault.DENIED.because("this node needs no login, so it does not answer to the name "
                    + Refusal.quote(host) + "; use its address, or list the name in muster.auth.host-names");
        }
        acceptedHost = host;
    }

    /** A proxy may change the scheme and the Host, but the browser's own verdict passes through it. */
    private static boolean isOwn(String origin, HttpServerRequest request) {
        String site = request.getHeader(FETCH_SITE);
        if (site != null) return site.equals("same-origin");
        return origin.substring(origin.indexOf("//") + 1).equalsIgnoreCase("/" + host(request));
    }

    private static String host(HttpServerRequest request) {
        String header = request.getHeader(HttpHeaders.HOST);
        if (header != null) return header;
        HostAndPort authority = request.authority();
        return authority == null ? "" : authority.host() + (authority.port() < 0 ? "" : ":" + authority.port());
    }
}
