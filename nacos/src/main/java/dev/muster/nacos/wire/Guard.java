package dev.muster.nacos.wire;

import dev.muster.access.Action;
import dev.muster.access.Resource;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Who may make a request. Every route and request type has one, so nothing is open by omission.
 *
 * @param resource what the request is about; absent if the handler itself asks the caller about each thing it touches
 * @param <R> the request, as its protocol holds it
 */
public record Guard<R>(
        Audience audience, Action action, @Nullable Function<R, Resource> resource) {
    public enum Audience {
        ANYONE,
        /** Applications. They log in unless the node's client routes are open. */
        CLIENT,
        /** Whoever has logged in. */
        USER,
        ADMINISTRATOR
    }

    public static <R> Guard<R> open() {
        return new Guard<>(Audience.ANYONE, Action.READ, null);
    }

    public static <R> Guard<R> client(Action action, Function<R, Resource> resource) {
        return new Guard<>(Audience.CLIENT, action, resource);
    }

    public static <R> Guard<R> anyClient(Action action) {
        return new Guard<>(Audience.CLIENT, action, null);
    }

    public static <R> Guard<R> user(Action action, Function<R, Resource> resource) {
        return new Guard<>(Audience.USER, action, resource);
    }

    public static <R> Guard<R> anyUser(Action action) {
        return new Guard<>(Audience.USER, action, null);
    }

    public static <R> Guard<R> administrator(Action action) {
        return new Guard<>(Audience.ADMINISTRATOR, action, null);
    }
}
