package dev.muster.nacos.wire;

import dev.muster.access.Action;
import dev.muster.access.Caller;
import dev.muster.access.Resource;

/** Finds out who is calling. */
public record AccessBackend() {
    /** The caller on a node that has no authentication. */
    public Caller anybody() {
        return new Caller() {
            @Override
            public String name() {
                return "";
            }

            @Override
            public boolean may(Action action, Resource resource) {
                return true;
            }

            @Override
            public boolean sees(String namespace) {
                return true;
            }
        };
    }
}
