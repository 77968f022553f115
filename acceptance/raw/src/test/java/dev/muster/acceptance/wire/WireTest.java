package dev.muster.acceptance.wire;

import dev.muster.acceptance.harness.Http;
import dev.muster.acceptance.harness.NacosApi;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.SharedNode;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** These tests run all at once on one server, so each also shows that the others' bad input does it no harm. */
@ExtendWith(SharedNode.class)
@Execution(ExecutionMode.CONCURRENT)
abstract class WireTest {
    /** Metadata with which an instance needs no heartbeats for as long as a test runs. */
    static final String NO_EXPIRY = "preserved.heart.beat.timeout=600000,preserved.ip.delete.timeout=600000";

    Node node;
    Http http;
    NacosApi api;

    @BeforeEach
    void connect(Node shared) {
        node = shared;
        http = shared.http();
        api = shared.api();
    }
}
