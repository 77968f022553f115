package dev.muster.acceptance.sdk;

import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.nacos.api.naming.listener.Event;
import com.alibaba.nacos.api.naming.listener.EventListener;
import com.alibaba.nacos.api.naming.listener.NamingEvent;
import java.util.List;

/** The latest instance list that a subscriber was given. */
final class Pushes implements EventListener {
    private volatile List<Integer> ports;

    @Override
    public void onEvent(Event event) {
        ports = Clients.ports(((NamingEvent) event).getInstances());
    }

    void awaitPorts(Integer... expected) {
        eventually(() -> assertThat(ports).containsExactly(expected));
    }
}
