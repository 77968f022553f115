package dev.muster.nacos.wire;

import static dev.muster.access.Action.READ;

import dev.muster.access.Caller;
import dev.muster.config.ConfigKey;
import org.jspecify.annotations.Nullable;

/**
 * The permission check of one listen request. Clients listen to all their configs at once, so a config that the caller may
 * not read is left out and does not silence the rest.
 */
public final class ListenRights {
    private final Caller caller;
    private boolean anyAllowed;
    private @Nullable ConfigKey denied;

    public ListenRights(Caller caller) {
        this.caller = caller;
    }

    public boolean allow(ConfigKey key) {
        boolean allowed = caller.may(READ, Resources.of(key));
        if (allowed) anyAllowed = true;
        else denied = key;
        return allowed;
    }

    public void refuseIfNoneAllowed() {
        if (denied != null && !anyAllowed) Gate.require(caller, READ, Resources.of(denied));
    }
}
