package dev.muster.acceptance.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The administrator's token for one node, fetched when it is first needed. Any thread. */
final class Session {
    private final Supplier<Http> anonymous;
    private volatile @Nullable String token;

    Session(Supplier<Http> anonymous) {
        this.anonymous = anonymous;
    }

    /** Null unless it has been fetched. */
    @Nullable
    String current() {
        return token;
    }

    /** Logs in, unless another thread has replaced {@code refused} meanwhile. */
    synchronized String renew(@Nullable String refused) {
        String latest = token;
        if (latest != null && !latest.equals(refused)) {
            return latest;
        }
        Reply reply =
                anonymous.get().post("/v3/auth/user/login", "username", Node.ADMIN, "password", Node.ADMIN_PASSWORD);
        JsonNode ticket = reply.ok().json();
        assertThat(ticket.path("globalAdmin").asBoolean()).as(reply::toString).isTrue();
        latest = ticket.path("accessToken").asText();
        token = latest;
        return latest;
    }
}
