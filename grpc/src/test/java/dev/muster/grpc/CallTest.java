package dev.muster.grpc;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientAgent;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpVersion;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class CallTest {
    private final Vertx vertx = Vertx.vertx();
    private final HttpClientAgent client = vertx.createHttpClient(
            new HttpClientOptions().setProtocolVersion(HttpVersion.HTTP_2).setHttp2ClearTextUpgrade(false));

    @AfterEach
    void close() {
        vertx.close().await();
    }

    @Test
    void oneLargeMessageIsABacklogUntilItHasLeft() throws Exception {
        var backlogged = new CompletableFuture<List<Boolean>>();
        HttpServer server = vertx.createHttpServer()
                .requestHandler(request -> {
                    Call call = new Call(request, new Intake(1024), failure -> Status.INTERNAL.because("failed"));
                    boolean before = call.isBacklogged();
                    var sent = call.send(Buffer.buffer(new byte[1 << 20]));
                    boolean during = call.isBacklogged();
                    sent.onSuccess(left -> backlogged.complete(List.of(before, during, call.isBacklogged())));
                })
                .listen(0, "127.0.0.1")
                .await();

        client.request(HttpMethod.POST, server.actualPort(), "127.0.0.1", "/").compose(request -> request.send());

        assertThat(backlogged.get(60, SECONDS)).containsExactly(false, true, false);
    }
}
