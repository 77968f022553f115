package dev.muster.nacos.wire;

import dev.muster.access.Caller;

/** The check that comes before any listing of a namespace. */
public final class Namespaces {
    private Namespaces() {}

    /** Returns the namespace, or refuses a caller who has no right at all in it. */
    public static String visible(Caller caller, String namespace) {
        if (caller.sees(namespace)) return namespace;
        throw Fault.DENIED.because(
                "user " + Refusal.quote(caller.name()) + " has no permission in namespace " + Refusal.quote(namespace));
    }
}
