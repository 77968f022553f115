package dev.muster.nacos.wire;

import dev.muster.access.Action;
import dev.muster.access.Caller;
import dev.muster.access.Resource;
import dev.muster.access.login.Login;
import dev.muster.access.login.LoginException;
import dev.muster.nacos.wire.Guard.Audience;
import java.util.Locale;
import java.util.function.Function;

/** The one check beneath HTTP and gRPC: first {@link #identify}, then {@link #authorize}. Any thread; never blocks. */
public final class Gate {
    /** What a login yields, where the client routes are open, when it proves nothing. It opens nothing. */
    public static final String EMPTY_TOKEN = "AUTH_DISABLED";

    /** The caller of a client route that is open. The name is for the record. */
    private record Anybody(String name) implements Caller {
        @Override
        public boolean may(Action action, Resource resource) {
            return true;
        }

        @Override
        public boolean sees(String namespace) {
            return true;
        }
    }

    /** A caller without a login, and what they are told where one is needed. */
    private record Stranger(Refusal refusal) implements Caller {
        @Override
        public String name() {
            return "";
        }

        @Override
        public boolean may(Action action, Resource resource) {
            return false;
        }

        @Override
        public boolean sees(String namespace) {
            return false;
        }
    }

    private static final Caller ANYBODY = new Anybody("");

    private final AccessBackend access;
    private final boolean clientsOpen;
    private final Fault noLogin;
    private final Caller tokenless;

    private Gate(AccessBackend access, boolean clientsOpen, Fault noLogin) {
        this.access = access;
        this.clientsOpen = clientsOpen;
        this.noLogin = noLogin;
        this.tokenless = new Stranger(noLogin.because("this request needs a login; send a token as accessToken"));
    }

    /** Nacos clients log in again when they see 403. */
    public static Gate ofNacosPorts(AccessBackend access) {
        return new Gate(access, access.exposure().clientsOpen(), Fault.DENIED);
    }

    public static Gate ofConsole(AccessBackend access) {
        return new Gate(access, false, Fault.NO_LOGIN);
    }

    /** The caller who has shown nothing. */
    public Caller nobody() {
        return tokenless;
    }

    public boolean clientsOpen() {
        return clientsOpen;
    }

    public boolean needsLogin(Guard<?> guard) {
        return guard.audience() != Audience.ANYONE && !(clientsOpen && guard.audience() == Audience.CLIENT);
    }

    /**
     * Never throws. The token is not even read where nothing depends on it.
     *
     * @param tokenOf gives the empty string if there is none
     */
    public <T> Caller identify(Guard<?> guard, boolean audited, T request, Function<T, String> tokenOf) {
        if (guard.audience() == Audience.ANYONE) return tokenless;
        if (needsLogin(guard)) return byToken(tokenOf.apply(request));
        return audited && byToken(tokenOf.apply(request)) instanceof Login login ? new Anybody(login.name()) : ANYBODY;
    }

    /** The caller whose password was not accepted. */
    public Caller stranger(Throwable failure) {
        return new Stranger(refusal(failure));
    }

    /** Throws a {@link Refusal} unless the guard lets this caller through. */
    public <R> void authorize(Guard<R> guard, Caller caller, R request) {
        if (!needsLogin(guard)) return;
        if (!(caller instanceof Login))
            throw caller instanceof Stranger stranger ? stranger.refusal : noLogin.because("this needs a login");
        if (guard.audience() == Audience.ADMINISTRATOR && !caller.isAdministrator())
            throw Fault.DENIED.because("user " + Refusal.quote(caller.name()) + " is not an administrator");
        Function<R, Resource> resource = guard.resource();
        if (resource != null) require(caller, guard.action(), resource.apply(request));
    }

    /** Throws the {@link Refusal} that a guard would, for handlers that ask about several resources. */
    public static void require(Caller caller, Action action, Resource resource) {
        if (!caller.may(action, resource)) {
            throw Fault.DENIED.because("user " + Refusal.quote(caller.name()) + " may not "
                    + action.name().toLowerCase(Locale.ROOT) + " " + resource);
        }
    }

    /** As {@link Refusal#of}, which does not know how a login fails. */
    public Refusal refusal(Throwable failure) {
        Throwable cause = failure.getCause() instanceof LoginException inner ? inner : failure;
        if (!(cause instanceof LoginException refused)) return Refusal.of(failure);
        Fault fault = switch (refused.reason()) {
            case WRONG -> noLogin;
            case THROTTLED -> Fault.TOO_MANY;
            case UNSURE -> Fault.UNAVAILABLE;
        };
        return fault.because(String.valueOf(refused.getMessage()));
    }

    private Caller byToken(String token) {
        if (token.isEmpty()) return tokenless;
        if (token.equals(EMPTY_TOKEN))
            return new Stranger(noLogin.because("the token is from a login whose name and password were not accepted"));
        try {
            return access.tokens().check(token);
        } catch (LoginException refused) {
            return stranger(refused);
        }
    }
}
